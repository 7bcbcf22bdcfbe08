import { groupEntries, selectEntries } from '../../../../design/catalogue-entries';
import type {
  DatabaseIdentity,
  DatabaseSchema,
  ExpressionStyle,
  NamedSequence,
  QualifiedName,
  SchemaItem,
  TableSchema,
} from '../../../../dialect';
import type { OracleConnection } from '../../connection/connect';
import { syntax } from '../../syntax';
import { isOfIdentity, readSequences } from './sequences';
import { readTables } from './tables';

export const PRODUCT = 'Oracle';

// `||` is not among them, because it takes NULL for the empty string.
const EXPRESSIONS: ExpressionStyle = {
  lexicon: syntax.lexicon,
  functions: {
    sysdate: 'now',
    systimestamp: 'now',
    current_date: 'now',
    current_timestamp: 'now',
    localtimestamp: 'now',
    abs: 'abs',
    coalesce: 'coalesce',
    nvl: 'coalesce',
    length: 'length',
    lower: 'lower',
    upper: 'upper',
  },
};

const OTHERS = `FROM all_objects o WHERE o.owner = :p0
  AND o.object_type IN ('VIEW', 'MATERIALIZED VIEW', 'PROCEDURE', 'FUNCTION', 'PACKAGE', 'SYNONYM', 'TYPE')`;

export async function readSchema(
  connection: OracleConnection,
  wanted: readonly QualifiedName[],
): Promise<DatabaseSchema> {
  const bySchema = groupEntries(wanted, 'schema');
  const tables: TableSchema[] = [];
  const sequences: NamedSequence[] = [];
  const others: SchemaItem[] = [];
  for (const schema of bySchema.size > 0 ? bySchema.keys() : [connection.schema]) {
    const own = await readSequences(connection, schema);
    const names = (bySchema.get(schema) ?? []).map(({ name }) => name);
    sequences.push(...own.filter((sequence) => !isOfIdentity(sequence)));
    tables.push(...(await readTables(connection, schema, names, own)));
    others.push(...(await readOthers(connection, schema)));
  }
  return {
    product: PRODUCT,
    family: PRODUCT,
    identity: await readIdentity(connection),
    expressions: EXPRESSIONS,
    tables,
    sequences,
    objects: [],
    others,
  };
}

async function readOthers(connection: OracleConnection, schema: string): Promise<SchemaItem[]> {
  const entries = await selectEntries(connection, { type: 'o.object_type', name: 'o.object_name' }, OTHERS, [
    schema,
  ]);
  return entries.map(({ type = '', name }) => ({ kind: type.toLowerCase(), name: `${schema}.${name}` }));
}

async function readIdentity(connection: OracleConnection): Promise<DatabaseIdentity> {
  const setting = (name: string): string => `SYS_CONTEXT('USERENV', '${name}')`;
  const fields = { name: setting('DB_NAME'), container: setting('CON_NAME'), role: setting('DATABASE_ROLE') };
  const [entry] = await selectEntries(connection, fields, 'FROM dual');
  return {
    id: `${connection.serverId}/${entry?.container}`,
    lineage: `${entry?.name}/${entry?.container}`,
    isStandby: entry?.role?.endsWith('STANDBY'),
  };
}
