import type { NodeContext } from '@rowline/core';
import { instantText, type Stretch, SYMBOL_COLUMN, TIME_COLUMN } from '@rowline/timebase';
import type { Admin } from './admin';
import type { SymbolCount } from './replica';

export const DEAD_LETTERS_TABLE = 'rowline_dead_letters';

// A record may hold U+0000, which PostgreSQL's JSON functions refuse, so its first two fields are cut out as text.
const TIME = `substring(record from '^."${TIME_COLUMN}":"([^"]{19,23})') COLLATE "C"`;
const SYMBOL = String.raw`substring(record from E'"${SYMBOL_COLUMN}":("(?:[^"\\\\]|\\\\.)*")')`;

/** The messages of one stream that became dead letters, and so are not missing from its table. */
export class DeadLetters {
  readonly #admin: Admin;
  readonly #job: string;

  constructor(admin: Admin, job: string) {
    this.#admin = admin;
    this.#job = job;
  }

  /** Those of each symbol in each millisecond of a stretch. */
  counts(context: NodeContext, { from, to }: Stretch): Promise<SymbolCount[]> {
    // Times are compared as text, to the second.
    const bounds = [from, to + 1000].map((millis) => instantText(millis).slice(0, 19));
    const sql = `SELECT ${SYMBOL}, ${TIME}, count(*) FROM ${DEAD_LETTERS_TABLE}
      WHERE job = $1 AND ${TIME} BETWEEN $2 AND $3 GROUP BY 1, 2`;
    return this.#select(context, sql, bounds);
  }

  /** The last millisecond of each symbol. */
  lastMillis(context: NodeContext): Promise<SymbolCount[]> {
    const sql = `SELECT ${SYMBOL}, max(${TIME}), count(*) FROM ${DEAD_LETTERS_TABLE} WHERE job = $1 GROUP BY 1`;
    return this.#select(context, sql, []);
  }

  #select(context: NodeContext, sql: string, parameters: readonly string[]): Promise<SymbolCount[]> {
    return this.#admin.run(context, async (session) => {
      if (!(await session.table({ name: DEAD_LETTERS_TABLE }))) return [];
      const { rows } = await session.query(sql, [this.#job, ...parameters]);
      return rows.flatMap(([symbol, time, count]): SymbolCount[] =>
        symbol && time ? [[JSON.parse(symbol), Date.parse(`${time}Z`), Number(count)]] : [],
      );
    });
  }
}
