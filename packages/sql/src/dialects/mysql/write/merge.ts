import { DUPLICATE_KEY, errorNumber } from '../errors';
import type { MysqlColumn } from '../schema/types';
import { quote } from '../syntax';
import { fieldLiteral, type Line, type Statements } from './statements';

type Key = readonly MysqlColumn[];

/**
 * Looks keys up under a lock, updates or skips the rows that exist, and inserts the rest. Unlike ON DUPLICATE
 * KEY UPDATE it matches on the named key alone and needs no value for the columns that it leaves alone.
 */
export class Merge {
  readonly #statements: Statements;
  readonly #keys: readonly Key[];
  readonly #updated: readonly MysqlColumn[] | undefined;
  readonly #keepsOrder: boolean;

  /** Without `updated`, rows that exist are skipped. */
  constructor(statements: Statements, keys: readonly Key[], updated: Key | undefined, keepsOrder: boolean) {
    this.#statements = statements;
    this.#keys = keys;
    this.#updated = updated;
    this.#keepsOrder = keepsOrder;
  }

  /** Gives the number of rows skipped. */
  async apply(lines: readonly Line[], isRetry = false): Promise<number> {
    const matches = await this.#find(lines);
    // One UPDATE would apply only one of two rows with the same key.
    if (this.#updated?.length && new Set(matches.values()).size < matches.size) return this.#inHalves(lines);
    let skipped = 0;
    for (const group of this.#groups(lines, matches)) {
      if (!matches.has((group[0] as Line).index)) skipped += await this.#insert(group, isRetry);
      else if (this.#updated) await this.#update(group, this.#updated);
      else skipped += group.length;
    }
    return skipped;
  }

  /** Each group has only rows that exist, or only rows that do not. */
  #groups(lines: readonly Line[], matches: ReadonlyMap<number, string>): Line[][] {
    const exists = (line: Line): boolean => matches.has(line.index);
    if (!this.#keepsOrder) {
      return [lines.filter(exists), lines.filter((line) => !exists(line))].filter(
        (group) => group.length > 0,
      );
    }
    const groups: Line[][] = [];
    for (const line of lines) {
      const last = groups.at(-1);
      const joins = last && exists(last[0] as Line) === exists(line) && !(exists(line) && this.#updated);
      if (joins) last.push(line);
      else groups.push([line]);
    }
    return groups;
  }

  async #insert(lines: readonly Line[], isRetry: boolean): Promise<number> {
    try {
      return await this.#statements.insert(lines);
    } catch (error) {
      // The key may have come twice, or another writer may have taken it since the lookup.
      if (errorNumber(error) !== DUPLICATE_KEY || isRetry) throw error;
      return lines.length > 1 ? this.#inHalves(lines) : this.apply(lines, true);
    }
  }

  async #inHalves(lines: readonly Line[]): Promise<number> {
    const middle = lines.length >> 1;
    return (await this.apply(lines.slice(0, middle))) + (await this.apply(lines.slice(middle)));
  }

  /** The stored key of each line that has one, by the line's index. */
  async #find(lines: readonly Line[]): Promise<Map<number, string>> {
    const matches = new Map<number, string>();
    for (const key of this.#keys) {
      const stored = key.map((column) => `HEX(CONCAT(t.${quote(column.name)}))`).join(', ');
      const lock = this.#updated ? 'FOR UPDATE' : 'LOCK IN SHARE MODE';
      const sql = `SELECT v.n, CONCAT_WS(',', ${stored}) FROM ${this.#join(lines, key, key)} ${lock}`;
      this.#statements.checkSize(sql);
      const { rows } = await this.#statements.connection.query(sql);
      for (const [index, text] of rows) matches.set(Number(index), `${text}`);
    }
    return matches;
  }

  async #update(lines: readonly Line[], updated: Key): Promise<void> {
    if (updated.length === 0) return;
    const key = this.#keys[0] as Key;
    const assignments = updated.map((column) => `t.${quote(column.name)} = ${this.#given(column)}`);
    await this.#statements.run(
      `UPDATE ${this.#join(lines, [...new Set([...key, ...updated])], key)} SET ${assignments.join(', ')}`,
    );
  }

  /** The lines as a derived table `v` of text, which needs no TEMP right, joined to the target `t`. */
  #join(lines: readonly Line[], columns: readonly MysqlColumn[], key: Key): string {
    const { connection, table } = this.#statements;
    const positions = columns.map((column) => this.#statements.columns.indexOf(column));
    const rows = lines.map(({ index, text }) => {
      const fields = text.split('\t');
      const literals = positions.map((at) => fieldLiteral(fields[at] as string));
      return `${connection.server.isMariadb ? '' : 'ROW'}(${index},${literals.join(',')})`;
    });
    const names = positions.map((at) => `NULL AS c${at}`).join(', ');
    const values = `SELECT NULL AS n, ${names} FROM DUAL WHERE FALSE UNION ALL VALUES ${rows.join(',')}`;
    const conditions = key.map((column) => keyCondition(column, this.#given(column)));
    return `(${values}) AS v STRAIGHT_JOIN ${table} AS t ON ${conditions.join(' AND ')}`;
  }

  #given(column: MysqlColumn): string {
    const at = this.#statements.columns.indexOf(column);
    return this.#statements.expressions[at]?.(`v.c${at}`) ?? `v.c${at}`;
  }
}

/** Compares with the value as the column would store it, under the column's own collation and index. */
function keyCondition({ name, type, charset, collation }: MysqlColumn, given: string): string {
  const equals = `t.${quote(name)} =`;
  switch (type.kind) {
    case 'integer':
      return `${equals} CAST(${given} AS ${type.unsigned ? 'UNSIGNED' : 'SIGNED'})`;
    case 'decimal':
      return `${equals} CAST(${given} AS DECIMAL(${type.precision},${type.scale}))`;
    case 'time':
      return `${equals} CAST(${given} AS TIME(${type.precision}))`;
    case 'timestamp':
    case 'timestamptz':
      return `${equals} CAST(${given} AS DATETIME(${type.precision}))`;
    case 'text': {
      const converted = `CONVERT(${given} USING ${charset})`;
      const condition = `${equals} ${converted} COLLATE ${collation}`;
      // A character that the column's set lacks becomes `?`, which could match another row.
      return charset === 'utf8mb4'
        ? condition
        : `${condition} AND HEX(CONVERT(${converted} USING utf8mb4)) = HEX(${given})`;
    }
    default:
      return `${equals} ${given}`;
  }
}
