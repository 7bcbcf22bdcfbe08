import type { Connection, Dialect, Syntax, Transactions } from '../dialect';
import { classifyBySqlState } from './errors';
import { standardSyntax } from './syntax';
import { standardTransactions } from './transactions';
import { StandardWriter, type ValueCheck } from './writer';

/** A dialect that leaves out whatever its database does as standard SQL says. */
export interface DialectDefinition<C extends Connection = Connection>
  extends Omit<Dialect<C>, 'syntax' | 'transactions' | 'writer' | 'classify'>,
    Partial<Pick<Dialect<C>, 'writer' | 'classify'>> {
  readonly syntax?: Partial<Syntax>;
  readonly transactions?: Partial<Transactions<C>>;
  /** For the standard writer, which calls it with each cell. */
  readonly checkValue?: ValueCheck;
}

/**
 * Completes a dialect with standard SQL: its syntax, its transactions, a writer of plain statements, and the sorting
 * of errors by SQLSTATE. Roles are plain objects, whose members replace the defaults one by one.
 *
 * @example
 * ```ts
 * import { type Dialect, defineDialect } from '@rowline/sql';
 *
 * declare const roles: Pick<Dialect, 'endpoint' | 'catalogue' | 'reader'>;
 *
 * export const dialect = defineDialect({
 *   name: 'MyBase',
 *   ...roles,
 *   syntax: { limit: (select, rows) => `${select} LIMIT ${rows}` },
 * });
 * ```
 */
export function defineDialect<C extends Connection>({
  checkValue,
  ...given
}: DialectDefinition<C>): Dialect<C> {
  const syntax = { ...standardSyntax, ...given.syntax };
  return {
    writer: async (connection, target) => new StandardWriter(connection, target, syntax, checkValue),
    classify: classifyBySqlState,
    ...given,
    syntax,
    transactions: { ...standardTransactions, ...given.transactions },
  };
}
