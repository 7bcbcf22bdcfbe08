import type { Value } from '@rowline/core';
import type { Connection } from '../../../dialect';
import { unreadableLog } from '../../../log/errors';
import type { MappedColumn } from './table-map';

const MOST_EXPRESSIONS = 500;
const MOST_QUERY_LENGTH = 512 * 1024;
/** In these, a byte below 128 need not be the ASCII character. */
const NOT_ASCII = /^(?:ucs2|utf16|utf16le|utf32|swe7|sjis)$/;

// MariaDB 10.10 gave some collations an id for each character set, which only the second table lists.
const COLLATIONS = `SELECT c.ID, CHARACTER_SET_NAME, s.MAXLEN FROM information_schema.COLLATIONS c
  JOIN information_schema.CHARACTER_SETS s USING (CHARACTER_SET_NAME)
  /*M!101001 UNION SELECT a.ID, CHARACTER_SET_NAME, s.MAXLEN FROM information_schema.COLLATION_CHARACTER_SET_APPLICABILITY a
  JOIN information_schema.CHARACTER_SETS s USING (CHARACTER_SET_NAME) */`;

type Decoder = (data: Buffer, start: number, end: number, row: Value[], place: number) => Value;

interface Charset {
  readonly name: string;
  readonly isSingleByte: boolean;
}

/**
 * Turns the bytes of text columns into what a SELECT gives. Only UTF-8 is decoded here. For other character sets
 * the server is asked, because its tables differ from those of the standards that they are named after.
 */
export class TextDecoding {
  readonly #connection: Pick<Connection, 'query'>;
  #charsets: Map<number, Charset> | undefined;
  readonly #alphabets = new Map<string, readonly string[]>();
  #waiting: { readonly sql: string; readonly row: Value[]; readonly place: number }[] = [];

  constructor(connection: Pick<Connection, 'query'>) {
    this.#connection = connection;
  }

  /** Gives nothing for a binary column. */
  async decoder(column: MappedColumn): Promise<Decoder | undefined> {
    const { name, isSingleByte } = await this.#charsetOf(column);
    if (name === 'binary') return undefined;
    if (name.startsWith('utf8')) return (data, start, end) => data.toString('utf8', start, end);
    const alphabet = isSingleByte ? await this.#alphabetOf(name) : undefined;
    const extendsAscii = !NOT_ASCII.test(name);
    return (data, start, end, row, place) => {
      const text = data.toString('latin1', start, end);
      if (extendsAscii && !/[\x80-\xff]/.test(text)) return text;
      if (alphabet) return text.replace(/./gs, (byte) => alphabet[byte.charCodeAt(0)] as string);
      return this.later(converted(name, data.subarray(start, end)), row, place);
    };
  }

  async labels(column: MappedColumn): Promise<string[]> {
    const { name } = await this.#charsetOf(column);
    const { labels = [] } = column;
    if (name === 'binary' || name.startsWith('utf8')) return labels.map((label) => label.toString());
    return this.#ask(labels.map((label) => converted(name, label)));
  }

  /** Has `settle` put the value of an expression in a row. Gives what stands there until then. */
  later(sql: string, row: Value[], place: number): Value {
    this.#waiting.push({ sql, row, place });
    return '';
  }

  async settle(): Promise<void> {
    const waiting = this.#waiting.splice(0);
    const values = await this.#ask(waiting.map(({ sql }) => sql));
    for (const [index, { row, place }] of waiting.entries()) row[place] = values[index];
  }

  async #ask(expressions: readonly string[]): Promise<string[]> {
    const values: string[] = [];
    while (values.length < expressions.length) {
      let length = 0;
      const page = expressions.slice(values.length, values.length + MOST_EXPRESSIONS).filter((sql, index) => {
        length += sql.length;
        return index === 0 || length < MOST_QUERY_LENGTH;
      });
      const [row = []] = (await this.#connection.query(`SELECT ${page.map((sql) => `${sql} AS v`).join()}`))
        .rows;
      if (row.length !== page.length || row.includes(null))
        throw unreadableLog('a text is not valid in its character set');
      values.push(...(row as string[]));
    }
    return values;
  }

  async #alphabetOf(charset: string): Promise<readonly string[]> {
    const bytes = Array.from(
      { length: 256 },
      (_, byte) => `CAST(${converted(charset, Buffer.of(byte))} AS CHAR)`,
    );
    const alphabet =
      this.#alphabets.get(charset) ?? (await this.#ask(bytes.map((sql) => `COALESCE(${sql}, '?')`)));
    this.#alphabets.set(charset, alphabet);
    return alphabet;
  }

  async #charsetOf({ collation }: MappedColumn): Promise<Charset> {
    this.#charsets ??= new Map(
      (await this.#connection.query(COLLATIONS)).rows.map(([id, name, size]) => [
        Number(id),
        { name: name as string, isSingleByte: size === '1' },
      ]),
    );
    const charset = this.#charsets.get(collation ?? -1);
    if (!charset) throw unreadableLog(`a column has the unknown collation ${collation}`);
    return charset;
  }
}

function converted(charset: string, bytes: Buffer): string {
  return `CONVERT(X'${bytes.toString('hex')}' USING ${charset})`;
}
