import { selectEntries } from '../../../../design/catalogue-entries';
import type {
  DatabaseIdentity,
  DatabaseSchema,
  ExpressionStyle,
  QualifiedName,
  SchemaItem,
} from '../../../../dialect';
import type { SqlServerConnection } from '../../connection/connection';
import { lexicon } from '../../syntax';
import { unicode } from '../columns';
import { USER_FUNCTION } from './native-sql';
import { readSequences } from './sequences';
import { readTables } from './tables';

export const PRODUCT = 'SQL Server';

// LEN is not among them, because it does not count trailing spaces, nor CONCAT, which skips NULLs.
const EXPRESSIONS: ExpressionStyle = {
  lexicon,
  functions: {
    getdate: 'now',
    sysdatetime: 'now',
    sysdatetimeoffset: 'now',
    current_timestamp: 'now',
    getutcdate: 'utcNow',
    sysutcdatetime: 'utcNow',
    newid: 'uuid',
    newsequentialid: 'uuid',
    abs: 'abs',
    coalesce: 'coalesce',
    isnull: 'coalesce',
    '+': 'concat',
    lower: 'lower',
    upper: 'upper',
    trim: 'trim',
  },
};

const OTHER_KINDS: Readonly<Record<string, string>> = {
  V: 'view',
  P: 'procedure',
  PC: 'procedure',
  FN: 'function',
  IF: 'function',
  TF: 'function',
  FS: 'function',
  FT: 'function',
  SN: 'synonym',
};

export async function readSchema(
  connection: SqlServerConnection,
  tables: readonly QualifiedName[],
): Promise<DatabaseSchema> {
  const sequences = await readSequences(connection);
  return {
    product: PRODUCT,
    family: PRODUCT,
    identity: await readIdentity(connection),
    expressions: EXPRESSIONS,
    tables: await readTables(connection, tables, sequences),
    sequences,
    objects: [USER_FUNCTION],
    others: await readOthers(connection),
  };
}

async function readOthers(connection: SqlServerConnection): Promise<SchemaItem[]> {
  const fields = { type: 'o.type', schema: unicode('SCHEMA_NAME(o.schema_id)'), name: unicode('o.name') };
  const entries = await selectEntries(connection, fields, 'FROM sys.objects AS o WHERE o.is_ms_shipped = 0');
  return entries.flatMap(({ type = '', schema, name }) => {
    const kind = OTHER_KINDS[type.trim()];
    return kind ? [{ kind, name: `${schema}.${name}` }] : [];
  });
}

/** Servers from one image can share a name, so the time at which the database was made counts too. */
async function readIdentity(connection: SqlServerConnection): Promise<DatabaseIdentity> {
  const fields = {
    created: 'CONVERT(varchar(23), d.create_date, 121)',
    updateability: `CAST(DATABASEPROPERTYEX(DB_NAME(), 'Updateability') AS nvarchar(128))`,
    lineage: 'CAST(d.service_broker_guid AS nvarchar(36))',
  };
  const [entry] = await selectEntries(connection, fields, 'FROM sys.databases AS d WHERE d.name = DB_NAME()');
  return {
    id: `${connection.serverId}/${connection.database}/${entry?.created}`,
    lineage: entry?.lineage,
    isStandby: entry?.updateability === 'READ_ONLY',
  };
}
