import type {
  DatabaseIdentity,
  DatabaseSchema,
  ExpressionStyle,
  QualifiedName,
  SchemaItem,
} from '../../../../dialect';
import type { PostgresConnection } from '../../connection/connection';
import { syntax } from '../../syntax';
import { IS_USER_SCHEMA, isFromExtension } from '../list-tables';
import { selectJson } from './catalogue-query';
import { readHypertables, TIMESCALE } from './hypertables';
import { DatabaseObjects } from './objects';
import { readSequences } from './sequences';
import { readTableEntries } from './table-entries';
import { TableBuilder } from './table-schema';

export const PRODUCT = 'PostgreSQL';

const EXPRESSIONS: ExpressionStyle = {
  lexicon: syntax.lexicon,
  functions: {
    now: 'now',
    current_timestamp: 'now',
    localtimestamp: 'now',
    transaction_timestamp: 'now',
    statement_timestamp: 'now',
    clock_timestamp: 'now',
    current_date: 'today',
    gen_random_uuid: 'uuid',
    uuid_generate_v4: 'uuid',
    abs: 'abs',
    coalesce: 'coalesce',
    '||': 'concat',
    length: 'length',
    char_length: 'length',
    character_length: 'length',
    lower: 'lower',
    upper: 'upper',
    btrim: 'trim',
  },
};

const OTHERS = `SELECT json_build_object('name', format('%I.%I', n.nspname, c.relname),
    'kind', CASE c.relkind WHEN 'v' THEN 'view' WHEN 'm' THEN 'materialized view' ELSE 'foreign table' END)
  FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
  WHERE c.relkind IN ('v', 'm', 'f') AND NOT c.relispartition AND ${IS_USER_SCHEMA} AND NOT ${isFromExtension('pg_class', 'c.oid')}
  UNION ALL
  SELECT json_build_object('name', format('%I.%I', n.nspname, p.proname),
    'kind', CASE p.prokind WHEN 'p' THEN 'procedure' ELSE 'function' END)
  FROM pg_proc p JOIN pg_namespace n ON n.oid = p.pronamespace
  WHERE p.oid >= 16384 AND ${IS_USER_SCHEMA}
    AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_proc'::regclass AND objid = p.oid AND deptype IN ('e', 'i'))
  UNION ALL
  SELECT json_build_object('kind', 'statistics object', 'name', format('%s.%I', stxnamespace::regnamespace, stxname)) FROM pg_statistic_ext
  UNION ALL
  SELECT json_build_object('kind', 'large object', 'name', count(*) || ' in all') FROM pg_largeobject_metadata HAVING count(*) > 0`;

const IDENTITY = `SELECT json_build_object('id', concat(extract(epoch FROM pg_postmaster_start_time()), '/', oid),
    'isStandby', pg_is_in_recovery(), 'lineage', oid, 'mayAsk', has_function_privilege('pg_control_system()', 'EXECUTE'))
  FROM pg_database WHERE datname = current_database()`;

export async function readSchema(
  connection: PostgresConnection,
  tables: readonly QualifiedName[],
): Promise<DatabaseSchema> {
  const entries = await readTableEntries(connection, tables);
  const objects = await DatabaseObjects.read(connection);
  const sequences = await readSequences(connection);
  const hypertables = await readHypertables(connection);
  const builder = new TableBuilder(connection, objects, sequences, hypertables);
  return {
    product: PRODUCT,
    family: PRODUCT,
    identity: await readIdentity(connection),
    expressions: EXPRESSIONS,
    tables: await builder.build(entries),
    sequences: sequences.filter(({ identityOf }) => identityOf === undefined),
    objects: [...objects.all(), ...(hypertables.size > 0 ? [TIMESCALE] : [])],
    others: await selectJson<SchemaItem>(connection, OTHERS),
  };
}

async function readIdentity(connection: PostgresConnection): Promise<DatabaseIdentity> {
  type Entry = Required<DatabaseIdentity> & { readonly mayAsk: boolean };
  const [{ id, isStandby, lineage, mayAsk }] = (await selectJson<Entry>(connection, IDENTITY)) as [Entry];
  if (!mayAsk) return { id, isStandby };
  const { rows } = await connection.query('SELECT system_identifier FROM pg_control_system()');
  return { id, isStandby, lineage: `${rows[0]?.[0]}/${lineage}` };
}
