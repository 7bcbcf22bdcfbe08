import { createHash } from 'node:crypto';
import {
  type CheckpointChange,
  type CheckpointKey,
  type CheckpointPage,
  type Column,
  type ColumnType,
  type DeadLetter,
  isRowlineError,
  type Row,
  RowlineError,
  rowSet,
  type StateRequest,
  type StoredCheckpoint,
} from '@rowline/core';
import { findByName, qualifiedName, type Session, type Statements, type Table } from '@rowline/sql';
import { createTableSql, ensure, newTableName } from '../schema/ddl';
import type { SinkSettings } from '../settings';
import { TableEncoder } from '../table/encoder';
import { columnNamed } from '../table/target';

interface StateTable {
  readonly name: string;
  readonly columns: readonly Column[];
  readonly rights: string;
}

type Cells = Readonly<Record<string, string>>;

/** A state table's names, as the catalogue spells them and as Kysely takes them. */
interface Names {
  readonly kysely: Statements['kysely'];
  readonly table: string;
  column(name: string): string;
  row(cells: Cells): Cells;
}

// Rows are found by digests, because databases differ in how they compare and index long text.
const SHORT: ColumnType = { kind: 'text', length: 64 };
const TEXT: ColumnType = { kind: 'text' };
const columns = (types: Record<string, ColumnType>): Column[] =>
  Object.entries(types).map(([name, type]) => ({ name, type }));

const CHECKPOINTS: StateTable = {
  name: 'rowline_checkpoints',
  columns: columns({
    id: SHORT,
    job_digest: SHORT,
    job: TEXT,
    source: TEXT,
    part: TEXT,
    sink: TEXT,
    revision: SHORT,
    state: TEXT,
  }),
  rights: 'SELECT, INSERT, UPDATE, DELETE',
};

const DEAD_LETTERS: StateTable = {
  name: 'rowline_dead_letters',
  columns: columns({
    id: SHORT,
    job_digest: SHORT,
    job: TEXT,
    node: TEXT,
    time: { kind: 'timestamptz', precision: 3 },
    record: TEXT,
    error: TEXT,
    details: TEXT,
  }),
  rights: 'SELECT, INSERT, DELETE',
};

const DEAD_LETTER_FORMAT = 1;
const PAGE_ROWS = 1000;

const digest = (...parts: string[]): string =>
  createHash('sha256').update(JSON.stringify(parts)).digest('hex');
const idOf = ({ job, source, part, sink }: CheckpointKey): string => digest(job, source, part, sink);
/** Takes the place of the job's digest in the rows of pages, so that they are not listed as checkpoints. */
const pagesDigest = (key: CheckpointKey): string => digest('pages', idOf(key));
const pageId = (key: CheckpointKey, slot: number): string => digest('page', idOf(key), `${slot}`);
/** Text that any database can store. A message may quote the very value that the table refused. */
const storable = (text: string): string => text.toWellFormed().replaceAll('\0', '\\0');

/** The tables in which a target keeps checkpoints and dead letters, on one connection. */
export class StateTables {
  readonly #session: Session;
  readonly #settings: SinkSettings;
  readonly #schema: string | undefined;
  readonly #checkpoints: StateTable;
  readonly #found = new Map<StateTable, Table>();

  constructor(session: Session, settings: SinkSettings, schema: string | undefined) {
    this.#session = session;
    this.#settings = settings;
    this.#schema = schema;
    this.#checkpoints = { ...CHECKPOINTS, name: settings.checkpointTable ?? CHECKPOINTS.name };
  }

  /** Throws `NO_STATE_TABLES` unless the tables can be used. */
  async require(request: StateRequest, mayCreate = true): Promise<void> {
    const { syntax } = this.#session.dialect;
    const remedies: string[] = [];
    let cause = 'the role lacks the rights';
    for (const wanted of [request.checkpoints && this.#checkpoints, request.deadLetters && DEAD_LETTERS]) {
      if (!wanted) continue;
      const name = { schema: this.#schema, name: wanted.name };
      let table = await this.#find(wanted);
      if (!table && !request.create) continue;
      const create = await createTableSql(this.#session.database, name, wanted.columns, ['id']);
      try {
        if (mayCreate)
          table ??= await ensure(
            () => this.#session.query(create),
            () => this.#find(wanted),
          );
      } catch (error) {
        if (!isRowlineError(error, 'fatal')) throw error;
        cause = error.message;
      }
      if (!table) remedies.push(`${create};`);
      if (
        !table ||
        table.deniedRights?.some((right) => right !== 'DELETE' && wanted.rights.includes(right))
      ) {
        const role = this.#settings.credentials?.username;
        const grantee = role ? syntax.quote(syntax.newName?.(role) ?? role) : '<role>';
        remedies.push(
          `GRANT ${wanted.rights} ON ${qualifiedName(syntax, newTableName(syntax, name))} TO ${grantee};`,
        );
      }
    }
    if (remedies.length === 0) return;
    const message = `Rowline's own tables cannot be used in the target (${cause}). An administrator can run:`;
    throw new RowlineError('fatal', 'NO_STATE_TABLES', `${message}\n${remedies.join('\n')}`);
  }

  /** A table to begin a transaction on, when it writes to no other. */
  async anyTable(): Promise<Table> {
    return (await this.#find(this.#checkpoints)) ?? this.#table(DEAD_LETTERS);
  }

  async checkpoints(job: string): Promise<StoredCheckpoint[]> {
    if (!(await this.#find(this.#checkpoints))) return [];
    const { kysely, table, column } = await this.#names(this.#checkpoints);
    const { rows } = await this.#session.execute(
      kysely
        .selectFrom(table)
        .select(['source', 'part', 'sink', 'revision', 'state'].map(column))
        .where(column('job_digest'), '=', digest(job)),
    );
    return rows.map(([source, part, sink, revision, state]) => ({
      // Oracle reads the empty string back as NULL.
      key: { job, source: source ?? '', part: part ?? '', sink: sink ?? '' },
      revision: revision ?? '',
      state: state ?? '',
    }));
  }

  async checkpointPages(key: CheckpointKey, slots: readonly number[]): Promise<string[]> {
    const { kysely, table, column } = await this.#names(this.#checkpoints);
    const ids = slots.map((slot) => pageId(key, slot));
    const { rows } = await this.#session.execute(
      kysely.selectFrom(table).select(column('state')).where(column('id'), 'in', ids),
    );
    return rows.map(([state]) => state?.slice(1, -1) ?? '');
  }

  /** Compare-and-set. It waits for any transaction that is saving the same checkpoint. */
  async saveCheckpoint({ key, revision, state, replaces, pages = [] }: CheckpointChange): Promise<void> {
    const id = idOf(key);
    const isSaved =
      replaces === undefined
        ? await this.#insertCheckpointRow(key, { id, job_digest: digest(key.job), revision, state })
        : await this.#updateCheckpointRow({ id, revision: replaces }, { revision, state });
    if (!isSaved)
      throw new RowlineError(
        'conflict',
        'CHECKPOINT_MOVED',
        'another copy of the job has moved the checkpoint',
      );
    if (pages.length > 0) await this.#savePages(key, pages);
  }

  async #savePages(key: CheckpointKey, pages: readonly CheckpointPage[]): Promise<void> {
    const { job, source, part, sink } = key;
    const owner = [pagesDigest(key), storable(job), source, part, sink];
    // In quotes, so that the column holds JSON in every row.
    const rows = pages.map(({ slot, base64 }) => [
      pageId(key, slot),
      ...owner,
      `page ${slot}`,
      `"${base64}"`,
    ]);
    await this.#write(this.#checkpoints, 'UPSERT', rows, ['CHECKPOINT_FAILED', 'a page of the checkpoint']);
  }

  async deleteCheckpoint(key: CheckpointKey): Promise<void> {
    const { kysely, table, column } = await this.#names(this.#checkpoints);
    await this.#session.execute(kysely.deleteFrom(table).where(column('id'), '=', idOf(key)));
    await this.#session.execute(kysely.deleteFrom(table).where(column('job_digest'), '=', pagesDigest(key)));
  }

  /** False if the table refuses the row, as it does one with the same id. */
  async #insertCheckpointRow({ job, source, part, sink }: CheckpointKey, cells: Cells): Promise<boolean> {
    const { kysely, table, row } = await this.#names(this.#checkpoints);
    const insert = kysely.insertInto(table).values(row({ job: storable(job), source, part, sink, ...cells }));
    try {
      return (await this.#session.execute(insert, true)).affected === 1;
    } catch (error) {
      if (isRowlineError(error, 'row')) return false;
      throw error;
    }
  }

  /** False if no row has the cells of `where`. */
  async #updateCheckpointRow(where: Cells, cells: Cells): Promise<boolean> {
    const { kysely, table, column, row } = await this.#names(this.#checkpoints);
    let update = kysely.updateTable(table).set(row(cells));
    for (const [name, cell] of Object.entries(where)) update = update.where(column(name), '=', cell);
    return (await this.#session.execute(update)).affected === 1;
  }

  async addDeadLetters(letters: readonly DeadLetter[]): Promise<void> {
    const rows = letters.map(({ id, job, node, sink, time, record, error, ...rest }) => {
      const details = JSON.stringify({ format: DEAD_LETTER_FORMAT, sink, ...rest });
      return [id, digest(job), storable(job), node, time, record, storable(error), details];
    });
    await this.#write(DEAD_LETTERS, 'INSERT', rows, ['DEAD_LETTER_FAILED', 'a dead letter']);
  }

  /** Writes whole rows on the bulk path. A row that the table refuses is a fault of the job, and no bad row. */
  async #write(
    wanted: StateTable,
    mode: 'INSERT' | 'UPSERT',
    rows: readonly Row[],
    [code, subject]: readonly [code: string, subject: string],
  ): Promise<void> {
    const table = await this.#table(wanted);
    const settings: SinkSettings = {
      jdbcUrl: this.#settings.jdbcUrl,
      writeMode: mode,
      onRowError: 'STOP',
      delivery: 'EXACTLY_ONCE',
      zeroDates: 'REJECT',
    };
    const key = mode === 'UPSERT' ? [columnNamed(table, 'id', 'Rowline')] : [];
    const encoder = await TableEncoder.open(
      this.#session,
      { table, mode, key, keepIdentity: false },
      settings,
    );
    const untyped = wanted.columns.map(({ name }): Column => ({ name, type: { kind: 'dynamic' } }));
    const { statements, refusals } = encoder.encode(rowSet(untyped, rows));
    try {
      if (refusals[0]) throw new RowlineError('row', 'BAD_VALUE', refusals[0].error);
      await encoder.send(statements);
    } catch (error) {
      if (!isRowlineError(error, 'row')) throw error;
      throw new RowlineError('fatal', code, `cannot store ${subject} in ${table.name}: ${error.message}`);
    }
  }

  async deadLetters(job: string, afterId: string | undefined): Promise<DeadLetter[]> {
    if (!(await this.#find(DEAD_LETTERS))) return [];
    const { syntax } = this.#session.dialect;
    const statements = await this.#session.database.statements();
    const { kysely, table, column } = await this.#names(DEAD_LETTERS);
    // A streamed read takes no parameters.
    let page = kysely
      .selectFrom(table)
      .select(['id', 'node', 'time', 'record', 'error', 'details'].map(column))
      .where(column('job_digest'), '=', statements.literal(digest(job), SHORT))
      .orderBy(column('id'));
    if (afterId !== undefined) page = page.where(column('id'), '>', statements.literal(afterId, SHORT));
    const { sql } = statements.compile(page);
    const letters: DeadLetter[] = [];
    for await (const data of this.#session.read(syntax.limit(sql, PAGE_ROWS), {
      batchRows: PAGE_ROWS,
      fetchSize: PAGE_ROWS,
    })) {
      for (const [id, node, time, record, error, details] of data.rows() as readonly string[][]) {
        const { format: _, ...rest } = JSON.parse(details ?? '{}');
        letters.push({ ...rest, id, job, node, time, record, error });
      }
    }
    return letters;
  }

  async deleteDeadLetters(ids: readonly string[]): Promise<void> {
    for (let start = 0; start < ids.length; start += PAGE_ROWS) {
      const page = ids.slice(start, start + PAGE_ROWS);
      const { kysely, table, column } = await this.#names(DEAD_LETTERS);
      const { affected } = await this.#session.execute(
        kysely.deleteFrom(table).where(column('id'), 'in', page),
      );
      if (affected !== page.length) {
        throw new RowlineError('conflict', 'ALREADY_REPLAYED', 'another replay has taken these dead letters');
      }
    }
  }

  /** Copies and deletes, as the role need not have the right to update. */
  async markDeadLetters(ids: readonly string[], suffix: string): Promise<void> {
    const { kysely, table, column } = await this.#names(DEAD_LETTERS);
    const statements = await this.#session.database.statements();
    const names = DEAD_LETTERS.columns.map(({ name }) => column(name));
    const id = column('id');
    const markedId = statements.sql`CONCAT(${statements.sql.ref(id)}, ${statements.literal(suffix, SHORT)})`;
    for (let start = 0; start < ids.length; start += PAGE_ROWS) {
      const page = ids.slice(start, start + PAGE_ROWS);
      const marked = kysely
        .selectFrom(table)
        .select(names.map((name) => (name === id ? markedId.as(id) : name)))
        .where(id, 'in', page);
      await this.#session.execute(kysely.insertInto(table).columns(names).expression(marked));
      await this.#session.execute(kysely.deleteFrom(table).where(id, 'in', page));
    }
  }

  async #find(wanted: StateTable): Promise<Table | undefined> {
    const table =
      this.#found.get(wanted) ?? (await this.#session.table({ schema: this.#schema, name: wanted.name }));
    if (table) this.#found.set(wanted, table);
    return table;
  }

  async #table(wanted: StateTable): Promise<Table> {
    const table = await this.#find(wanted);
    if (table) return table;
    throw new RowlineError('fatal', 'NO_STATE_TABLES', `the table ${wanted.name} is gone from the target`);
  }

  async #names(wanted: StateTable): Promise<Names> {
    const table = await this.#table(wanted);
    const statements = await this.#session.database.statements();
    const column = (name: string): string =>
      statements.column(findByName(table.columns, name, true)?.name ?? name);
    return {
      kysely: statements.kysely,
      table: statements.table(table),
      column,
      row: (cells) => Object.fromEntries(Object.entries(cells).map(([name, cell]) => [column(name), cell])),
    };
  }
}
