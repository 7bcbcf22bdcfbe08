import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type {
  Backlog,
  ChangeLog,
  ListedTable,
  LogPlace,
  LogRequest,
  LogSession,
  LogSnapshot,
  LogStream,
  SourceTable,
} from '../../../dialect';
import { selectColumns } from '../../../log/select';
import type { PostgresConnection } from '../connection/connection';
import { reader } from '../read/read';
import { syntax } from '../syntax';
import { checkHistory, checkSlot, type History, identify } from './continuity';
import { describeTables, type PublishedTable } from './describe';
import { lsnText, parseLsn } from './lsn';
import { dropPublication, publish } from './publication';
import { missingRequirements } from './requirements';
import { explained, SlotStream } from './stream';

const FIRST_WITH_BINARY = 140_000;
const FIRST_WITH_FAILOVER = 170_000;
/** A commit that did not wait for the disk is flushed within three times `wal_writer_delay`. */
const FLUSH_MS = 600;
const FLUSH_POLL_MS = 20;
const SLOW_SLOT_MS = 5000;

// The text of a value must be that of a first load. The other settings would end a session that is at work.
const REPLICATION_SETUP = `SELECT set_config(name, value, false) FROM pg_settings JOIN (VALUES ('DateStyle', 'ISO'),
  ('IntervalStyle', 'postgres'), ('extra_float_digits', '3'), ('bytea_output', 'hex'), ('wal_sender_timeout', '60s'),
  ('statement_timeout', '0'), ('lock_timeout', '0'), ('idle_in_transaction_session_timeout', '0'),
  ('idle_session_timeout', '0'), ('transaction_timeout', '0')) AS wanted(name, value) USING (name)`;

/** The readers whose backlog has a type with no binary codec, which no table may have any more. */
const needsText = new Set<string>();

export const changeLog: ChangeLog<PostgresConnection> = {
  open: async (connection, request) => new PostgresLog(connection, request),
};

/** Follows a database through a publication and a replication slot, which share the reader's name. */
class PostgresLog implements LogSession {
  readonly logsDefinitions = false;
  readonly #connection: PostgresConnection;
  readonly #request: LogRequest;
  readonly #name: string;
  #confirmed = 0;

  constructor(connection: PostgresConnection, request: LogRequest) {
    this.#connection = connection;
    this.#request = request;
    this.#name = request.name;
  }

  problems(): Promise<string[]> {
    return missingRequirements(this.#connection, this.#name);
  }

  describe(tables: readonly ListedTable[]): Promise<SourceTable[]> {
    return describeTables(this.#connection, tables, this.#name);
  }

  publish(tables: readonly SourceTable[]): Promise<boolean> {
    return publish(this.#connection, this.#name, tables as readonly PublishedTable[]);
  }

  async snapshot(isFirst: boolean): Promise<LogSnapshot> {
    if (isFirst) await this.#dropSlot();
    const isLasting = isFirst && !this.#request.isTemporary;
    const slot = isLasting ? this.#name : this.#passingName();
    // The snapshot lasts until this connection's next command.
    const holder = await this.#connectForReplication();
    let rows: PostgresConnection | undefined;
    const close = (): void => {
      holder.destroy();
      rows?.destroy();
    };
    try {
      const { system, timeline } = await identify(holder);
      const [, start, id] = await this.#createSlot(holder, slot, isLasting);
      if (isFirst && !isLasting) await copySlot(this.#connection, slot, this.#name);
      const opened = this.#endsOnAbort(await this.#connection.openSibling?.());
      rows = opened;
      const snapshot = `${id} ${holder.serverId}`;
      const place: LogPlace & History = { offset: parseLsn(start), system, timeline };
      const read: LogSnapshot['read'] = (table, batchRows) =>
        reader.read(opened, selectColumns(syntax, table), { batchRows, fetchSize: batchRows, snapshot });
      return { place, read, close };
    } catch (error) {
      close();
      throw error;
    }
  }

  async end(isExact: boolean): Promise<number> {
    if (this.#request.isTemporary && this.#confirmed > 0) {
      // Each stream reads a copy of this slot, which must keep up too.
      await this.#connection.query(
        `SELECT pg_replication_slot_advance(slot_name, $2) FROM pg_replication_slots
         WHERE slot_name = $1 AND confirmed_flush_lsn < $2`,
        [this.#name, lsnText(this.#confirmed)],
      );
    }
    const ask = async (): Promise<number[]> => {
      const { rows } = await this.#connection.query(
        'SELECT pg_current_wal_flush_lsn(), pg_current_wal_insert_lsn()',
      );
      return rows[0]?.map(parseLsn) ?? [];
    };
    let [flushed = 0, written = 0] = await ask();
    for (let waited = 0; isExact && flushed < written && waited < FLUSH_MS; waited += FLUSH_POLL_MS) {
      await sleep(FLUSH_POLL_MS);
      [flushed = 0] = await ask();
    }
    return flushed;
  }

  async backlog({ offset }: LogPlace): Promise<Backlog> {
    const { rows } = await this.#connection.query(
      'SELECT pg_current_wal_flush_lsn(), (SELECT restart_lsn FROM pg_replication_slots WHERE slot_name = $1)',
      [this.#name],
    );
    const [[end, oldest] = []] = rows;
    const since = (start: number): number => Math.max(parseLsn(end) - start, 0);
    return { bytes: since(offset), retainedBytes: oldest ? since(parseLsn(oldest)) : 0 };
  }

  async stream(place: LogPlace, tables: readonly SourceTable[]): Promise<LogStream> {
    const name = this.#name;
    await checkSlot(this.#connection, name, place);
    const connection = await this.#connectForReplication();
    try {
      const history = await checkHistory(connection, place as LogPlace & History);
      const slot = this.#request.isTemporary ? this.#passingName() : name;
      if (slot !== name) await copySlot(connection, name, slot);
      const published = tables as readonly PublishedTable[];
      const hasCodecs = published.every(({ isBinary }) => isBinary);
      return new SlotStream(connection, {
        catalogue: this.#connection,
        slot,
        publication: name,
        start: place.offset,
        history,
        tables: new Map(published.map((table) => [Number(table.oid), table])),
        isBinary: hasCodecs && connection.server.version >= FIRST_WITH_BINARY && !needsText.has(name),
        confirmed: () => this.#confirmed,
        onNeedsText: () => needsText.add(name),
      });
    } catch (error) {
      connection.destroy();
      throw error;
    }
  }

  confirm(offset: number): void {
    this.#confirmed = offset;
  }

  label({ offset }: LogPlace): string {
    return lsnText(offset);
  }

  async remove(): Promise<string[]> {
    // A temporary slot goes with its connection.
    const removed =
      !this.#request.isTemporary && (await this.#dropSlot()) ? [`the replication slot ${this.#name}`] : [];
    if (await dropPublication(this.#connection, this.#name)) removed.push(`the publication ${this.#name}`);
    return removed;
  }

  async #createSlot(
    holder: PostgresConnection,
    slot: string,
    isLasting: boolean,
  ): Promise<readonly (string | null)[]> {
    const options =
      isLasting && holder.server.version >= FIRST_WITH_FAILOVER
        ? "(SNAPSHOT 'export', FAILOVER)"
        : 'EXPORT_SNAPSHOT';
    const notice = setTimeout(
      () => this.#request.log.info({}, 'waiting for the transactions that are open in the source to end'),
      SLOW_SLOT_MS,
    );
    const command = `CREATE_REPLICATION_SLOT ${slot} ${isLasting ? '' : 'TEMPORARY'} LOGICAL pgoutput ${options}`;
    return (await holder.query(command).finally(() => clearTimeout(notice))).rows[0] ?? [];
  }

  async #dropSlot(): Promise<boolean> {
    const sql = 'SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE slot_name = $1';
    const { rows } = await this.#connection
      .query(sql, [this.#name])
      .catch((error) => Promise.reject(explained(error)));
    return rows.length > 0;
  }

  #passingName(): string {
    return `${this.#name}_${randomBytes(4).toString('hex')}`;
  }

  async #connectForReplication(): Promise<PostgresConnection> {
    const connection = this.#endsOnAbort(await this.#connection.openReplication?.());
    await connection.query(REPLICATION_SETUP).catch((error: unknown) => {
      connection.destroy();
      throw error;
    });
    return connection;
  }

  #endsOnAbort(connection: PostgresConnection | undefined): PostgresConnection {
    if (!connection) throw new Error('this connection cannot open another');
    connection.destroyOnAbort(this.#request.signal);
    return connection;
  }
}

/** The copy is temporary, and belongs to the connection. */
async function copySlot(connection: PostgresConnection, from: string, to: string): Promise<void> {
  await connection.query(`SELECT pg_copy_logical_replication_slot('${from}', '${to}', true)`);
}
