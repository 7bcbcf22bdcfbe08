import { type Row, RowlineError } from '@rowline/core';
import type { TableWriter, WriteTarget } from '../../../dialect';
import { qualifiedName, type TableColumn } from '../../../table';
import type { SqlServerConnection } from '../connection/connection';
import type { SqlServerTable } from '../schema/catalogue';
import type { SqlServerColumn } from '../schema/columns';
import { quote, syntax } from '../syntax';
import { type Chunk, encodeRows } from './bulk';
import { StagingTable } from './stage';

type Columns = readonly SqlServerColumn[];

/** Holds the key, or the gap where it would be, so that no other writer can insert it before the commit. */
const KEY_LOCK = 'WITH (UPDLOCK, SERIALIZABLE)';

export class SqlServerWriter implements TableWriter<Chunk> {
  readonly #connection: SqlServerConnection;
  readonly #target: WriteTarget;
  readonly #name: string;
  readonly #stage: StagingTable;

  constructor(connection: SqlServerConnection, target: WriteTarget) {
    this.#connection = connection;
    this.#target = target;
    this.#name = qualifiedName(syntax, target.table);
    this.#stage = new StagingTable(target.table as SqlServerTable);
  }

  encode(columns: readonly TableColumn[], rows: readonly Row[]): Chunk {
    if (this.#connection.isBabelfish) refuseBinaryVariants(columns as Columns, rows);
    return encodeRows(columns as Columns, rows);
  }

  async write(given: readonly TableColumn[], chunks: readonly Chunk[]): Promise<number> {
    const columns = given as Columns;
    const count = chunks.reduce((sum, chunk) => sum + chunk.numberOffsets.length, 0);
    if (columns.length === 0) {
      const insert = `INSERT INTO ${this.#name} DEFAULT VALUES`;
      await this.#connection.query(
        `DECLARE @n int = 0; WHILE @n < ${count} BEGIN ${insert}; SET @n = @n + 1; END`,
      );
      return 0;
    }
    await this.#stage.load(this.#connection, columns, chunks, count);
    await this.#checkCodePages(new Set(chunks.flatMap((chunk) => [...chunk.beyondAscii])));
    const keys = this.#keys(columns);
    if (keys.length > 0 && this.#connection.isBabelfish) await this.#excludeOtherWriters();

    let skipped = 0;
    const starts = count > 1 ? await this.#runStarts(keys) : [0];
    for (const [index, start] of starts.entries()) {
      const end = starts[index + 1] ?? count;
      skipped += await this.#apply(
        columns,
        keys,
        starts.length > 1 ? [`s.n >= ${start}`, `s.n < ${end}`] : [],
        end - start,
      );
    }
    return skipped;
  }

  /** The keys that decide whether a row exists, of those whose columns are all given. */
  #keys(columns: Columns): Columns[] {
    const { mode, key, table } = this.#target;
    if (mode === 'INSERT') return [];
    const wanted = key.length > 0 ? [key.map(({ name }) => name)] : table.uniqueKeys;
    return wanted
      .map((names) => columns.filter(({ name }) => names.includes(name)))
      .filter((found, index) => found.length === wanted[index]?.length);
  }

  /** Writes staged rows that repeat no key among themselves, and gives the number left out. */
  async #apply(
    columns: Columns,
    keys: readonly Columns[],
    range: readonly string[],
    count: number,
  ): Promise<number> {
    for (const key of keys) await this.#checkPadding(key, range);
    const [key] = keys;
    if (this.#target.mode !== 'UPSERT' || !key) return count - (await this.#insert(columns, keys, range));
    const updated = await this.#update(columns, key, range);
    if (updated < count) await this.#insert(columns, keys, range);
    return 0;
  }

  async #update(columns: Columns, key: Columns, range: readonly string[]): Promise<number> {
    const joined = this.#joined(key);
    const others = columns.filter((column) => !key.includes(column));
    const identity = others.find((column) => column.identity === 'always');
    if (identity) {
      const differs = `t.${quote(identity.name)} <> ${this.#stage.value(identity)}`;
      await this.#refuse(
        identity,
        `${joined}${where([...range, differs])}`,
        'the IDENTITY column of a row that exists cannot change',
      );
    }
    const changes = others
      .filter((column) => column !== identity)
      .map((column) => `${quote(column.name)} = ${this.#stage.value(column)}`);
    if (changes.length > 0) {
      return (
        await this.#connection.query(`UPDATE t SET ${changes.join(', ')}\nFROM ${joined}${where(range)}`)
      ).affected;
    }
    const { rows } = await this.#connection.query(`SELECT COUNT(*) FROM ${joined}${where(range)}`);
    return Number(rows[0]?.[0]);
  }

  async #insert(columns: Columns, keys: readonly Columns[], range: readonly string[]): Promise<number> {
    const { table, keepIdentity } = this.#target;
    const isNew = keys.map(
      (key) => `NOT EXISTS (SELECT 1 FROM ${this.#name} AS t ${KEY_LOCK} WHERE ${this.#matches(key)})`,
    );
    // ORDER BY is what makes an IDENTITY column number the rows in their order.
    const order = table.columns.some(
      (column) => column.identity === 'always' && !columns.includes(column as SqlServerColumn),
    );
    const insert = `INSERT INTO ${this.#name} (${columns.map(({ name }) => quote(name)).join(', ')})
SELECT ${columns.map((column) => this.#stage.value(column)).join(', ')}
FROM ${this.#stage.name} AS s${where([...range, ...isNew])}${order ? '\nORDER BY s.n' : ''}`;
    if (!keepIdentity || !columns.some((column) => column.identity === 'always')) {
      return (await this.#connection.query(insert)).affected;
    }
    await this.#connection.query(`SET IDENTITY_INSERT ${this.#name} ON`);
    try {
      return (await this.#connection.query(insert)).affected;
    } finally {
      await this.#connection.query(`SET IDENTITY_INSERT ${this.#name} OFF`);
    }
  }

  /** The stored rows `t` that have the keys of the staged rows `s`. */
  #joined(key: Columns): string {
    return `${this.#name} AS t ${KEY_LOCK} JOIN ${this.#stage.name} AS s ON ${this.#matches(key)}`;
  }

  /** A unique index takes NULL for one value among others. */
  #matches(key: Columns): string {
    return key
      .map((column) => {
        const stored = `t.${quote(column.name)}`;
        const equal = `${stored} = ${this.#stage.value(column)}`;
        return column.nullable
          ? `(${equal} OR (${stored} IS NULL AND ${this.#stage.sent(column)} IS NULL))`
          : equal;
      })
      .join(' AND ');
  }

  /** Cuts the rows into runs that repeat no key as the server compares keys: `a` may equal `A `. */
  async #runStarts(keys: readonly Columns[]): Promise<number[]> {
    const starts = [0];
    if (keys.length === 0) return starts;
    const repeats = keys.map((key) => {
      const values = key.map((column) => this.#stage.value(column)).join(', ');
      return `SELECT s.n, LAG(s.n) OVER (PARTITION BY ${values} ORDER BY s.n) AS earlier FROM ${this.#stage.name} AS s`;
    });
    const { rows } = await this.#connection.query(
      `SELECT r.n, r.earlier FROM (${repeats.join('\nUNION ALL ')}) AS r WHERE r.earlier IS NOT NULL ORDER BY r.n`,
    );
    for (const [row, earlier] of rows) {
      if (Number(earlier) >= (starts.at(-1) as number)) starts.push(Number(row));
    }
    return starts;
  }

  /**
   * The server pads text with spaces and bytes with zeros before it compares them, even under a binary collation,
   * so `a ` would be taken for the stored key `a`. Under any other collation, the table's owner chose what is equal.
   */
  async #checkPadding(key: Columns, range: readonly string[]): Promise<void> {
    for (const column of key.filter(comparesExactly)) {
      const differs = `DATALENGTH(t.${quote(column.name)}) <> DATALENGTH(${this.#stage.value(column)})`;
      const padding = column.type.kind === 'text' ? 'spaces' : 'zero bytes';
      await this.#refuse(
        column,
        `${this.#joined(key)}${where([...range, differs])}`,
        `the key differs from a stored one only in the ${padding} at its end, and SQL Server cannot hold both`,
      );
    }
  }

  /** The server stores `?`, or a look-alike, for a character that a code page lacks, and says nothing. */
  async #checkCodePages(columns: Iterable<SqlServerColumn>): Promise<void> {
    const exactly = (text: string): string => `CAST(${text} AS nvarchar(max)) COLLATE Latin1_General_BIN2`;
    for (const column of columns) {
      await this.#refuse(
        column,
        `${this.#stage.name} AS s WHERE ${exactly(this.#stage.value(column))} <> ${exactly(this.#stage.sent(column))}`,
        `it has a character that ${column.nativeType} cannot hold in the collation ${column.collation}`,
      );
    }
  }

  /** Throws a bad row for the first of the staged rows that `from` selects, if there is one. */
  async #refuse(column: SqlServerColumn, from: string, reason: string): Promise<void> {
    const [[row] = []] = (await this.#connection.query(`SELECT MIN(s.n) FROM ${from}`)).rows;
    if (row) throw new RowlineError('row', 'BAD_VALUE', reason, { column: column.name, row: Number(row) });
  }

  /** Babelfish accepts lock hints and ignores them. */
  async #excludeOtherWriters(): Promise<void> {
    await this.#connection.query(
      `EXEC sp_getapplock 'rowline ${(this.#target.table as SqlServerTable).objectId}', 'Exclusive'`,
    );
  }
}

function comparesExactly({ native, collation = '' }: SqlServerColumn): boolean {
  return native.name === 'varbinary' || (/^n?varchar$/.test(native.name) && /_BIN2?(?:_|$)/i.test(collation));
}

/** Babelfish ignores the style of CONVERT, and would store the bytes of the hexadecimal digits. */
function refuseBinaryVariants(columns: Columns, rows: readonly Row[]): void {
  for (const [at, { name, native }] of columns.entries()) {
    if (native.name !== 'sql_variant' || !rows.some((row) => `${row[at]}`.startsWith('binary:'))) continue;
    throw new RowlineError('row', 'BAD_VALUE', 'Babelfish cannot be sent bytes for a sql_variant', {
      column: name,
    });
  }
}

function where(conditions: readonly string[]): string {
  return conditions.length > 0 ? `\nWHERE ${conditions.join(' AND ')}` : '';
}
