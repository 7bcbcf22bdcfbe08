import { defineDialect } from '@rowline/sql';
import { dialect as postgres } from '../../src/dialects/postgres/index';

const { endpoint, catalogue, reader } = postgres;

/** PostgreSQL follows the standard closely, so it can show whether the defaults do. */
export const dialect = defineDialect({
  name: 'standard SQL',
  endpoint,
  catalogue: {
    async table(connection, name) {
      const table = await catalogue.table(connection, name);
      // A layout is for a dialect whose own transactions check it.
      return table && { ...table, layout: undefined };
    },
  },
  reader,
  syntax: { parameter: postgres.syntax.parameter },
});
