import { quoted, RowlineError } from '@rowline/core';
import type { Session, Table, TableColumn } from '@rowline/sql';
import { columnNames, type Leaf, SYMBOL_COLUMN, TIME_COLUMN } from '@rowline/timebase';
import { timescaleSchema } from '@rowline/timescaledbsink';
import { JSON_TYPE, sqlType, widen, widened } from './column-types';
import { retype } from './compression';

export const FIXED_COLUMNS: readonly string[] = ['id', TIME_COLUMN, SYMBOL_COLUMN];
/** Starts the comment that ties a column to its field, so that no later field can take the column over. */
const COMMENT_PREFIX = 'TimeBase field (v1): ';

/** Starts the line of a table's comment that names its stream: two streams may have one display name. */
const OWNER_PREFIX = 'TimeBase stream (v1): ';

export interface Migration {
  readonly table: Table;
  /** The column of each leaf. */
  readonly names: readonly string[];
  /** What was done, for the log. */
  readonly steps: readonly string[];
}

/** Makes the hypertable, or adds and widens columns until it holds every leaf. It never drops anything. */
export async function migrate(
  session: Session,
  name: string,
  stream: string,
  leaves: readonly Leaf[],
): Promise<Migration> {
  const { quote, literal } = session.dialect.syntax;
  const target = quote(name);
  const existing = await session.table({ name });
  const comments = existing ? await commentsOf(session, target) : new Map<string, string>();
  const names = columnNames(leaves, settledNames(comments));
  const wanted = leaves.map((leaf, index) => ({
    leaf,
    name: names[index] as string,
    type: sqlType(leaf.types),
  }));
  const steps: string[] = [];

  if (existing) {
    refuseStranger(existing);
    await claim(session, target, stream);
    for (const { name, type } of wanted) {
      const column = existing.columns.find((candidate) => candidate.name === name);
      const step = column
        ? await retyping(session, target, column, type)
        : `ADD COLUMN ${quote(name)} ${type}`;
      if (!step) continue;
      if (column) await retype(session, target, name, step);
      else await session.query(`ALTER TABLE ${target} ${step}`);
      steps.push(step);
    }
  } else {
    await session.query(
      `CREATE TABLE ${target} (${wanted.map(({ name, type }) => `${quote(name)} ${type}`).join(', ')},
         id BIGSERIAL, ${TIME_COLUMN} TIMESTAMP, ${SYMBOL_COLUMN} VARCHAR, PRIMARY KEY (id, ${TIME_COLUMN}))`,
    );
    await claim(session, target, stream);
    steps.push('CREATE TABLE');
  }
  const notes = wanted.flatMap(({ leaf, name }) => {
    const comment = literal(COMMENT_PREFIX + leaf.key, { kind: 'text' });
    return comments.has(name) ? [] : `COMMENT ON COLUMN ${target}.${quote(name)} IS ${comment}`;
  });
  for (const note of notes) await session.query(note);
  await makeHypertable(session, target);
  return { table: (await session.table({ name })) as Table, names, steps };
}

function refuseStranger({ name, columns }: Table): void {
  const missing = FIXED_COLUMNS.find((fixed) => !columns.some((column) => column.name === fixed));
  if (!missing) return;
  const message = `the table ${quoted(name)} exists, but not as a replica of a stream: it has no column ${quoted(missing)}`;
  throw new RowlineError('config', 'FOREIGN_TABLE', message);
}

async function claim(session: Session, target: string, stream: string): Promise<void> {
  const { rows } = await session.query("SELECT obj_description($1::regclass, 'pg_class')", [target]);
  const lines = rows[0]?.[0]?.split('\n') ?? [];
  const ours = OWNER_PREFIX + JSON.stringify(stream);
  const owner = lines.find((line) => line.startsWith(OWNER_PREFIX));
  if (owner === ours) return;
  if (owner) {
    const message = `the table ${target} belongs to the stream ${owner.slice(OWNER_PREFIX.length)}; if this is that stream under a new key, clear the table's comment`;
    throw new RowlineError('config', 'TABLE_TAKEN', message);
  }
  const comment = session.dialect.syntax.literal([...lines, ours].join('\n'), { kind: 'text' });
  await session.query(`COMMENT ON TABLE ${target} IS ${comment}`);
}

async function commentsOf(session: Session, target: string): Promise<Map<string, string>> {
  const { rows } = await session.query(
    `SELECT attname, description FROM pg_attribute JOIN pg_description
       ON (classoid, objoid, objsubid) = ('pg_class'::regclass, attrelid, attnum)
     WHERE attrelid = $1::regclass`,
    [target],
  );
  return new Map(rows as [string, string][]);
}

function settledNames(comments: ReadonlyMap<string, string>): Map<string, string> {
  const ours = [...comments].filter(([, comment]) => comment.startsWith(COMMENT_PREFIX));
  return new Map(ours.map(([column, comment]) => [comment.slice(COMMENT_PREFIX.length), column]));
}

async function retyping(
  session: Session,
  target: string,
  { name, nativeType }: TableColumn,
  wanted: string,
): Promise<string | undefined> {
  const column = session.dialect.syntax.quote(name);
  // The Java replicator gave an array of primitives a column of its element's type, and never filled it.
  if (wanted === JSON_TYPE && !nativeType.startsWith(JSON_TYPE)) {
    await session.query(`LOCK TABLE ${target} IN SHARE MODE`);
    const { rows } = await session.query(`SELECT 1 FROM ${target} WHERE ${column} IS NOT NULL LIMIT 1`);
    if (rows.length === 0) return `ALTER COLUMN ${column} TYPE ${JSON_TYPE} USING to_json(${column})`;
  }
  const type = widen(nativeType, wanted);
  if (type === nativeType) return undefined;
  return `ALTER COLUMN ${column} TYPE ${type} USING ${widened(column, nativeType, type)}`;
}

async function makeHypertable(session: Session, target: string): Promise<void> {
  const schema = await timescaleSchema(session);
  if (!schema) {
    const message = 'the database does not have TimescaleDB; run: CREATE EXTENSION timescaledb';
    throw new RowlineError('config', 'NO_TIMESCALEDB', message);
  }
  await session.query(
    `SELECT ${schema}.create_hypertable($1::regclass, '${TIME_COLUMN}', chunk_time_interval => INTERVAL '1 day',
       if_not_exists => TRUE, migrate_data => TRUE)`,
    [target],
  );
}
