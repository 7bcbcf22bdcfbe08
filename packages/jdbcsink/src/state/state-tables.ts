import { createHash } from 'node:crypto';
import {
  type CheckpointChange,
  type CheckpointKey,
  type Column,
  type ColumnType,
  type DeadLetter,
  isRowlineError,
  RowlineError,
  rowSet,
  type StateRequest,
  type StoredCheckpoint,
} from '@rowline/core';
import { findByName, qualifiedName, type Session, type Table } from '@rowline/sql';
import { createTableSql, ensure, newTableName } from '../schema/ddl';
import type { SinkSettings } from '../settings';
import { TableEncoder } from '../table/encoder';

interface StateTable {
  readonly name: string;
  readonly columns: readonly Column[];
  readonly rights: string;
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
/** Text that any database can store. A message may quote the very value that the table refused. */
const storable = (text: string): string => text.toWellFormed().replaceAll('\0', '\\0');

/** The tables in which a target keeps checkpoints and dead letters, on one connection. */
export class StateTables {
  readonly #session: Session;
  readonly #settings: SinkSettings;
  readonly #schema: string | undefined;
  readonly #found = new Map<StateTable, Table>();

  constructor(session: Session, settings: SinkSettings, schema: string | undefined) {
    this.#session = session;
    this.#settings = settings;
    this.#schema = schema;
  }

  /** Throws `NO_STATE_TABLES` unless the tables can be used. */
  async require(request: StateRequest, mayCreate = true): Promise<void> {
    const { syntax } = this.#session.dialect;
    const remedies: string[] = [];
    let cause = 'the role lacks the rights';
    for (const wanted of [request.checkpoints && CHECKPOINTS, request.deadLetters && DEAD_LETTERS]) {
      if (!wanted) continue;
      const name = { schema: this.#schema, name: wanted.name };
      const create = createTableSql(syntax, name, wanted.columns, ['id']);
      let table = await this.#find(wanted);
      if (!table && !request.create) continue;
      try {
        if (mayCreate) table ??= await ensure(this.#session, create, () => this.#find(wanted));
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
        remedies.push(`GRANT ${wanted.rights} ON ${newTableName(syntax, name)} TO ${grantee};`);
      }
    }
    if (remedies.length === 0) return;
    const message = `Rowline's own tables cannot be used in the target (${cause}). An administrator can run:`;
    throw new RowlineError('fatal', 'NO_STATE_TABLES', `${message}\n${remedies.join('\n')}`);
  }

  /** A table to begin a transaction on, while the target itself does not exist yet. */
  anyTable(): Promise<Table> {
    return this.#table(CHECKPOINTS);
  }

  async checkpoints(job: string): Promise<StoredCheckpoint[]> {
    if (!(await this.#find(CHECKPOINTS))) return [];
    const sql = await this.#sql(
      CHECKPOINTS,
      'SELECT {source}, {part}, {sink}, {revision}, {state} FROM {} WHERE {job_digest} = ?',
    );
    const { rows } = await this.#session.query(sql, [digest(job)]);
    return rows.map(([source, part, sink, revision, state]) => ({
      // Oracle reads the empty string back as NULL.
      key: { job, source: source ?? '', part: part ?? '', sink: sink ?? '' },
      revision: revision ?? '',
      state: state ?? '',
    }));
  }

  /** Compare-and-set. It waits for any transaction that is saving the same checkpoint. */
  async saveCheckpoint({ key, revision, state, replaces }: CheckpointChange): Promise<void> {
    const [template, parameters] =
      replaces === undefined
        ? [
            `INSERT INTO {} (${CHECKPOINTS.columns.map(({ name }) => `{${name}}`).join(', ')}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
            [idOf(key), digest(key.job), storable(key.job), key.source, key.part, key.sink, revision, state],
          ]
        : [
            'UPDATE {} SET {revision} = ?, {state} = ? WHERE {id} = ? AND {revision} = ?',
            [revision, state, idOf(key), replaces],
          ];
    const sql = await this.#sql(CHECKPOINTS, template);
    try {
      const { affected } = await this.#session.run(
        (connection) => connection.query(sql, parameters),
        replaces === undefined,
      );
      if (affected === 1) return;
    } catch (error) {
      if (!isRowlineError(error, 'row')) throw error;
    }
    throw new RowlineError(
      'conflict',
      'CHECKPOINT_MOVED',
      'another copy of the job has moved the checkpoint',
    );
  }

  async deleteCheckpoint(key: CheckpointKey): Promise<void> {
    await this.#session.query(await this.#sql(CHECKPOINTS, 'DELETE FROM {} WHERE {id} = ?'), [idOf(key)]);
  }

  async addDeadLetters(letters: readonly DeadLetter[]): Promise<void> {
    const table = await this.#table(DEAD_LETTERS);
    const { jdbcUrl, tableName } = this.#settings;
    const settings: SinkSettings = {
      jdbcUrl,
      tableName,
      writeMode: 'INSERT',
      onRowError: 'STOP',
      delivery: 'EXACTLY_ONCE',
      zeroDates: 'REJECT',
    };
    const encoder = await TableEncoder.open(
      this.#session,
      { table, mode: 'INSERT', key: [], keepIdentity: false },
      settings,
    );
    const rows = letters.map(({ id, job, node, sink, time, record, error, column, place, spelled }) => {
      const details = JSON.stringify({ format: DEAD_LETTER_FORMAT, sink, column, place, spelled });
      return [id, digest(job), storable(job), node, time, record, storable(error), details];
    });
    const { statements, refusals } = encoder.encode(
      rowSet(
        DEAD_LETTERS.columns.map(({ name }) => ({ name, type: { kind: 'dynamic' } })),
        rows,
      ),
    );
    try {
      if (refusals[0]) throw new RowlineError('row', 'BAD_VALUE', refusals[0].error);
      await encoder.send(statements);
    } catch (error) {
      if (!isRowlineError(error, 'row')) throw error;
      throw new RowlineError(
        'fatal',
        'DEAD_LETTER_FAILED',
        `cannot store a dead letter in ${table.name}: ${error.message}`,
      );
    }
  }

  async deadLetters(job: string, afterId: string | undefined): Promise<DeadLetter[]> {
    if (!(await this.#find(DEAD_LETTERS))) return [];
    const { syntax } = this.#session.dialect;
    const after = afterId === undefined ? '' : ' AND {id} > ?';
    const template = `SELECT {id}, {node}, {time}, {record}, {error}, {details} FROM {} WHERE {job_digest} = ?${after} ORDER BY {id}`;
    const values = [digest(job), afterId ?? ''];
    const sql = await this.#sql(DEAD_LETTERS, template, (index) => syntax.literal(values[index], SHORT));
    const letters: DeadLetter[] = [];
    for await (const data of this.#session.read(syntax.limit(sql, PAGE_ROWS), {
      batchRows: PAGE_ROWS,
      fetchSize: PAGE_ROWS,
    })) {
      for (const [id, node, time, record, error, details] of data.rows() as readonly string[][]) {
        const { sink, column, place, spelled } = JSON.parse(details ?? '{}');
        letters.push({ id, job, node, sink, time, record, error, column, place, spelled } as DeadLetter);
      }
    }
    return letters;
  }

  async deleteDeadLetters(ids: readonly string[]): Promise<void> {
    for (let start = 0; start < ids.length; start += PAGE_ROWS) {
      const page = ids.slice(start, start + PAGE_ROWS);
      const sql = await this.#sql(
        DEAD_LETTERS,
        `DELETE FROM {} WHERE {id} IN (${page.map(() => '?').join(', ')})`,
      );
      if ((await this.#session.query(sql, page)).affected !== page.length) {
        throw new RowlineError('conflict', 'ALREADY_REPLAYED', 'another replay has taken these dead letters');
      }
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

  /** Fills in `{}` for the table, `{name}` for a column, and `?` for each value. */
  async #sql(wanted: StateTable, template: string, value?: (index: number) => string): Promise<string> {
    const table = await this.#table(wanted);
    const { syntax } = this.#session.dialect;
    let index = 0;
    return template.replace(/\?|\{(\w*)\}/g, (_, column: string | undefined) => {
      if (column === undefined) return value ? value(index++) : syntax.parameter(index++);
      return column
        ? syntax.quote(findByName(table.columns, column, true)?.name ?? column)
        : qualifiedName(syntax, table);
    });
  }
}
