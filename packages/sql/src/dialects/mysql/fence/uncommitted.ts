import { quoted, type Row } from '@rowline/core';
import type { FenceRequest } from '../../../dialect';
import { qualifiedName } from '../../../table';
import type { MysqlConnection } from '../connection/connection';
import { reader } from '../read/read';
import { quote, syntax } from '../syntax';

const BUCKETS = 1024;
/** About the most rows that are compared one by one at a time, so that memory stays flat. */
const MOST_COMPARED = 20_000;

/** How to scan the rows in question, as SQL. */
interface Scan {
  readonly prefix: string;
  /** Ends in a WHERE clause. */
  readonly from: string;
  readonly watermark: string;
  readonly identity: string;
  readonly version: string;
  /** The identity is a unique key, so one transaction at a time can change such a row. */
  readonly isKeyed: boolean;
}

interface RowState {
  readonly version: string;
  readonly copies: number;
  readonly watermark: string;
}

type States = Map<string, RowState>;

/**
 * Finds rows in a range of watermarks that READ UNCOMMITTED shows and an ordinary read does not. It takes no
 * locks. The two views are compared by digests of buckets, and row by row only where those differ. A bucket
 * that was once seen settled is not looked at again, so constant writers cannot hold the fence for ever.
 */
export class UncommittedRows {
  readonly #connection: MysqlConnection;
  readonly #request: FenceRequest;
  readonly #candidates: string;
  #scan: Scan | undefined;
  /** Buckets still to compare, with their numbers of rows. */
  #unsettled: [bucket: string, rows: number][] | undefined;
  #watchedBuckets: string[] = [];
  /** The uncommitted rows of the watched buckets, each with its committed version if it has one. */
  #watched = new Map<string, string | undefined>();

  constructor(connection: MysqlConnection, request: FenceRequest, candidates: string) {
    this.#connection = connection;
    this.#request = request;
    this.#candidates = candidates;
  }

  /** Describes a row that is still uncommitted, or gives `undefined` once there is none. */
  async first(): Promise<string | undefined> {
    if (!this.#unsettled) {
      this.#scan = await this.#plan();
      this.#unsettled = this.#scan ? await this.#differingBuckets(this.#scan) : [];
    }
    while (this.#scan && (this.#watched.size > 0 || this.#unsettled.length > 0)) {
      const row = await this.#compare(this.#scan, this.#unsettled);
      if (row)
        return `an uncommitted row whose ${quoted(this.#request.watermark.name)} is ${quoted(row.watermark)}`;
    }
    return undefined;
  }

  async #plan(): Promise<Scan | undefined> {
    const { table, watermark } = this.#request;
    const prefix = `WITH rowline_candidates (w) AS (\n${this.#candidates}\n) `;
    const column = table?.columns.find(({ name }) => name === watermark.origin?.column);
    // No two rows share an id, so it identifies them by itself.
    if (!table || table.isView || !column || column.identity) {
      const from = 'rowline_candidates WHERE w IS NOT NULL';
      return { prefix, from, watermark: 'w', identity: 'HEX(CONCAT(w))', version: '0', isKeyed: false };
    }

    // Watermarks alone would let a row that moves away from a value hide another that arrives at it.
    const range = await this.#dirty(() =>
      this.#range(`${prefix}SELECT MIN(w), MAX(w) FROM rowline_candidates`),
    );
    if (!range) return undefined;
    const name = quote(column.name);
    const checksums = table.columns.map((each) => `COALESCE(CRC32(${quote(each.name)}), -1)`);
    const content = `CONCAT_WS(',', ${checksums.join(', ')})`;
    const isNullable = (part: string): boolean =>
      table.columns.some((each) => each.name === part && each.nullable);
    const key = table.uniqueKeys.find((parts) => !parts.some(isNullable));
    // A key says nothing of later changes, but a second update within one tick of a timestamp must be seen.
    const followsUpdates = !key?.includes(column.name);
    return {
      prefix: '',
      from: `${qualifiedName(syntax, table)} WHERE ${name} BETWEEN ${range}`,
      watermark: name,
      identity: key
        ? `CONCAT_WS(',', ${key.map((part) => `HEX(CONCAT(${quote(part)}))`).join(', ')})`
        : content,
      version: `CRC32(${key && followsUpdates ? content : name})`,
      isKeyed: key !== undefined,
    };
  }

  async #range(sql: string): Promise<string | undefined> {
    let range: string | undefined;
    for await (const set of reader.read(this.#connection, sql, { batchRows: 1, fetchSize: 1 })) {
      const ends = set.rows()[0] as Row;
      if (ends[0] !== null)
        range = set.columns.map(({ type }, at) => syntax.literal(ends[at], type)).join(' AND ');
    }
    return range;
  }

  async #differingBuckets({ prefix, from, identity, version }: Scan): Promise<[string, number][]> {
    const sql = `${prefix}SELECT CRC32(${identity}) % ${BUCKETS} AS rowline_bucket, COUNT(*),
      SUM(CRC32(CONCAT(${identity}, ':', ${version}))) FROM ${from} GROUP BY rowline_bucket`;
    const dirty = await this.#dirty(() => this.#connection.query(sql));
    const committed = new Set((await this.#connection.query(sql)).rows.map(String));
    return dirty.rows
      .filter((row) => !committed.has(String(row)))
      .map(([bucket, rows]) => [`${bucket}`, Number(rows)]);
  }

  /** Looks again at the watched rows, or else at the next buckets. */
  async #compare(scan: Scan, unsettled: [string, number][]): Promise<RowState | undefined> {
    const isFirstLook = this.#watched.size === 0;
    if (isFirstLook) {
      let total = 0;
      const last = unsettled.findIndex(([, rows]) => {
        total += rows;
        return total >= MOST_COMPARED;
      });
      this.#watchedBuckets = unsettled
        .splice(0, last < 0 ? unsettled.length : last + 1)
        .map(([bucket]) => bucket);
    }
    // In this order, a row that commits in between is not taken for one that is still open.
    const dirty = await this.#dirty(() => this.#states(scan));
    const committed = await this.#states(scan);
    const open = [...dirty].filter(([identity, { version, copies }]) => {
      const stored = committed.get(identity);
      if (stored?.version === version && stored.copies >= copies) return false;
      if (isFirstLook) return true;
      // A new committed version means that the noted writer has ended, and that this is a later one.
      return (
        this.#watched.has(identity) && (!scan.isKeyed || this.#watched.get(identity) === stored?.version)
      );
    });
    this.#watched = new Map(open.map(([identity]) => [identity, committed.get(identity)?.version]));
    return open[0]?.[1];
  }

  async #states({ prefix, from, watermark, identity, version }: Scan): Promise<States> {
    const { rows } = await this.#connection.query(
      `${prefix}SELECT ${identity} AS rowline_row, MIN(${version}), COUNT(*), MIN(${watermark}) FROM ${from}
       AND CRC32(${identity}) % ${BUCKETS} IN (${this.#watchedBuckets.join()}) GROUP BY rowline_row`,
    );
    return new Map(
      rows.map(([id, state, copies, value]) => [
        `${id}`,
        { version: `${state}`, copies: Number(copies), watermark: `${value}` },
      ]),
    );
  }

  async #dirty<Result>(look: () => Promise<Result>): Promise<Result> {
    await this.#connection.isolate('READ UNCOMMITTED');
    try {
      return await look();
    } finally {
      await this.#connection.isolate(this.#connection.server.isolation);
    }
  }
}
