import { type Row, RowlineError } from '@rowline/core';
import { ByteWriter } from '@rowline/core/internal';
import type { SiftedRow, WriteTarget } from '../../../dialect';
import { qualifiedName } from '../../../table';
import type { PostgresConnection } from '../connection/connection';
import type { PostgresColumn, PostgresTable } from '../schema/catalogue';
import { syntax } from '../syntax';
import { BinaryRows } from '../values/binary-rows';
import type { Codec } from '../values/codec';
import { constraintsOf } from './constraints';
import { arraysOf, insertInto, unnested, valuesList } from './statements';

// A failed COPY names one bad row, and costs several round trips for it. Here one query finds the rows that would
// break a constraint, one COPY writes the others, and one block tries each suspect alone to get the server's verdict.

const NOT_NULL = '23502';
const FOREIGN_KEY = '23503';
const UNIQUE = '23505';
const CHECK = '23514';
const ACCEPTED = 'RL000';

/** The statements come and go through a setting of the transaction, since a DO block takes no parameters. */
const TRY_EACH = `DO $$ DECLARE statement text; detail text; hint text; name text; verdicts json[] := '{}';
BEGIN
  FOR statement IN SELECT json_array_elements_text(current_setting('rowline.sift')::json) LOOP
    BEGIN
      EXECUTE statement;
      RAISE SQLSTATE '${ACCEPTED}';
    EXCEPTION WHEN OTHERS THEN
      GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL, hint = PG_EXCEPTION_HINT, name = COLUMN_NAME;
      verdicts := verdicts || json_build_object('code', SQLSTATE, 'message', SQLERRM, 'detail', detail, 'hint', hint, 'column', name);
    END;
  END LOOP;
  PERFORM set_config('rowline.sift', to_json(verdicts)::text, true);
END $$;
SELECT current_setting('rowline.sift'), set_config('rowline.sift', '', true)`;

const MAY_RUN_BLOCKS =
  "SELECT FROM pg_language WHERE lanname = 'plpgsql' AND has_language_privilege(oid, 'USAGE')";

const MAY_READ = "SELECT has_table_privilege($1::oid, 'SELECT')";

interface BinaryChunk {
  readonly data: Buffer;
  readonly rows: number;
}

interface SiftRequest<Chunk extends BinaryChunk> {
  readonly target: WriteTarget;
  readonly columns: readonly PostgresColumn[];
  readonly chunks: readonly Chunk[];
  /** The kinds of constraint to look at, by the codes of their errors. */
  readonly codes: ReadonlySet<string>;
}

/** A query for the numbers `rowline_n` of the rows `s` that break one constraint. */
interface Test {
  readonly columns: readonly (string | null)[];
  readonly sql: string;
}

export async function sift<Chunk extends BinaryChunk>(
  connection: PostgresConnection,
  request: SiftRequest<Chunk>,
  write: (chunks: readonly Chunk[]) => Promise<unknown>,
): Promise<SiftedRow[] | undefined> {
  const { target, columns, chunks } = request;
  if ((await connection.query(MAY_RUN_BLOCKS)).rows.length === 0) return undefined;
  const suspects = await findSuspects(connection, request);
  if (!suspects) return undefined;
  const { good, taken } = takeOut(columns, chunks, new Set(suspects));
  await write(good);
  if (taken.length === 0) return [];
  const insert = insertInto({ ...target, keepIdentity: true }, columns);
  const statements = valuesList(columns, taken).map((values) => `${insert} VALUES ${values}`);
  await connection.query("SELECT FROM set_config('rowline.sift', $1, true)", [JSON.stringify(statements)]);
  const verdicts: Record<string, string>[] = JSON.parse(
    (await connection.query(TRY_EACH)).rows[0]?.[0] as string,
  );
  return verdicts.map(({ code, message, detail, hint, column }, at) => {
    // Written now, it would be out of its order.
    if (!code?.startsWith('23'))
      throw new RowlineError('row', 'ROW_REFUSED', 'a suspect broke no constraint');
    const fields = { severity: 'ERROR', code, detail, hint, column: column || undefined };
    return { row: suspects[at] as number, error: Object.assign(new Error(message), fields) };
  });
}

async function findSuspects(
  connection: PostgresConnection,
  { target, columns, chunks, codes }: SiftRequest<BinaryChunk>,
): Promise<number[] | undefined> {
  const usable = new Set<string | null>(columns.filter(({ codec }) => codec?.encode).map(({ name }) => name));
  const all = await testsFor(connection, target.table as PostgresTable, codes);
  const tests = all.filter(
    (test) => test.columns.length > 0 && test.columns.every((name) => usable.has(name)),
  );
  if (tests.length === 0) return undefined;
  const needed = columns.filter(({ name }) => tests.some((test) => test.columns.includes(name)));
  const count = chunks.reduce((total, { rows }) => total + rows, 0);
  const isNeeded = columns.map((column) => needed.includes(column));
  const arrays = arraysOf(
    needed,
    chunks.map(({ data }) => project(data, isNeeded)),
    count,
  );
  const fields = needed.map((column, index) => `${unnested(column, index)} AS ${syntax.quote(column.name)}`);
  const { rows } = await connection.query(
    `WITH rowline_rows AS (SELECT ${fields.join()}, generate_series(0, ${count - 1}) AS rowline_n)
     SELECT string_agg(DISTINCT rowline_n::text, ',') FROM (${tests.map(({ sql }) => sql).join(' UNION ALL ')}) found`,
    arrays,
  );
  return (rows[0]?.[0]?.split(',') ?? []).map(Number).sort((a, b) => a - b);
}

async function testsFor(
  connection: PostgresConnection,
  table: PostgresTable,
  codes: ReadonlySet<string>,
): Promise<Test[]> {
  const tests: Test[] = [];
  const where = (columns: Test['columns'], condition: string): void => {
    tests.push({ columns, sql: `SELECT rowline_n FROM rowline_rows s WHERE ${condition}` });
  };
  const own = (names: Test['columns']): string[] => names.map((name) => `s.${syntax.quote(name ?? '')}`);
  const isComplete = (names: Test['columns']): string => `num_nulls(${own(names).join()}) = 0`;
  const isIn = (names: Test['columns'], other: string, theirs: readonly string[]): string => {
    const equal = own(names).map((name, at) => `o.${syntax.quote(theirs[at] as string)} = ${name}`);
    return `EXISTS (SELECT FROM ${other} o WHERE ${equal.join(' AND ')})`;
  };
  for (const { name, nullable } of codes.has(NOT_NULL) ? table.columns : []) {
    if (!nullable) where([name], `NOT ${isComplete([name])}`);
  }
  for (const { columns, condition, parent, parentColumns } of await constraintsOf(connection, table)) {
    if (condition && codes.has(CHECK)) where(columns, `NOT (${condition})`);
    if (parent && codes.has(FOREIGN_KEY)) {
      where(columns, `${isComplete(columns)} AND NOT ${isIn(columns, parent, parentColumns)}`);
    }
  }
  const mayRead = codes.has(UNIQUE) && (await connection.query(MAY_READ, [table.oid])).rows[0]?.[0] === 't';
  for (const key of codes.has(UNIQUE) ? table.uniqueKeys : []) {
    if (mayRead) where(key, isIn(key, qualifiedName(syntax, table), key));
    const numbered = `SELECT rowline_n, row_number() OVER (PARTITION BY ${own(key).join()} ORDER BY rowline_n) AS turn
      FROM rowline_rows s WHERE ${isComplete(key)}`;
    tests.push({ columns: key, sql: `SELECT rowline_n FROM (${numbered}) numbered WHERE turn > 1` });
  }
  return tests;
}

const viewOf = (data: Buffer): DataView => new DataView(data.buffer, data.byteOffset, data.length);
const out = new ByteWriter();

/** Binary rows with only some of their columns. */
function project(data: Buffer, isKept: readonly boolean[]): Buffer {
  const view = viewOf(data);
  const width = isKept.filter(Boolean).length;
  for (let at = 0; at < data.length; ) {
    out.int16(width);
    at += 2;
    for (let column = 0; column < isKept.length; column++) {
      const end = at + 4 + Math.max(view.getInt32(at), 0);
      if (isKept[column]) out.copyRange(view, at, end);
      at = end;
    }
  }
  return out.take();
}

/** The chunks without these rows, and the rows as values. */
function takeOut<Chunk extends BinaryChunk>(
  columns: readonly PostgresColumn[],
  chunks: readonly Chunk[],
  suspects: ReadonlySet<number>,
): { readonly good: Chunk[]; readonly taken: Row[] } {
  const layout = { columns, codecs: columns.map(({ codec }) => codec as Codec), types: [] };
  const taken: Row[] = [];
  let row = 0;
  const good = chunks.map((chunk) => {
    const { data } = chunk;
    const view = viewOf(data);
    const pieces: Buffer[] = [];
    let kept = 0;
    for (let at = 0; at < data.length; row++) {
      const start = at;
      at += 2;
      for (let column = 0; column < columns.length; column++) at += 4 + Math.max(view.getInt32(at), 0);
      if (!suspects.has(row)) continue;
      taken.push(...new BinaryRows(layout, data.subarray(start, at), Uint32Array.of(start, at)).rows());
      pieces.push(data.subarray(kept, start));
      kept = at;
    }
    return {
      ...chunk,
      data: Buffer.concat([...pieces, data.subarray(kept)]),
      rows: chunk.rows - pieces.length,
    };
  });
  return { good, taken };
}
