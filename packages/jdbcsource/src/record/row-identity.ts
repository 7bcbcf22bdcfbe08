import type { Column, Row } from '@rowline/core';
import { rowHasher } from './row-hash';

/** A column as a checkpoint names it. Its place finds it after a rename, and its kind says how it hashes. */
type ColumnRef = readonly [name: string, place: number, kind: string];

/** What the hashes of a record are made from. */
export interface RowIdentity {
  /**
   * - `content`: one hash of all of a row. For a sink that updates, a row that has changed is a new one.
   * - `key`: one hash of the key and the watermark.
   * - `both`: where the result has no whole key, that hash and then one of all of the row.
   */
  readonly by: 'content' | 'key' | 'both';
  readonly watermark: ColumnRef;
  /** With `both`, part of a key or nothing. Neither list holds the watermark. */
  readonly key: readonly ColumnRef[];
  readonly content: readonly ColumnRef[];
  /** The key, or the watermark if it is one, stays the same when a row changes. */
  readonly isKeyed: boolean;
}

export function columnRef(columns: readonly Column[], column: Column): ColumnRef {
  const { name, type } = column;
  return [name, columns.indexOf(column), type.kind === 'decimal' ? `decimal ${type.scale}` : type.kind];
}

/**
 * The identity that a record was made with, in terms of today's columns. `undefined` if its hashes can no
 * longer be made, or no longer serve.
 */
export function carryOver(
  stored: RowIdentity,
  wanted: RowIdentity,
  columns: readonly Column[],
): RowIdentity | undefined {
  if (stored.by === 'content' || wanted.by === 'content') return stored.by === wanted.by ? wanted : undefined;
  if (wanted.isKeyed && !stored.isKeyed) return undefined;
  const names = new Set([stored.watermark, ...stored.key, ...stored.content].map(([name]) => name));
  const find = ([name, place, kind]: ColumnRef): ColumnRef[] => {
    const renamed = names.has(columns[place]?.name ?? name) ? undefined : columns[place];
    const column = columns.find((candidate) => candidate.name === name) ?? renamed;
    const found = column && columnRef(columns, column);
    return found?.[2] === kind ? [found] : [];
  };
  const key = stored.key.flatMap(find);
  const content = stored.content.flatMap(find);
  const isWhole = key.length === stored.key.length && content.length === stored.content.length;
  const isSameKey = `${key.map(([name]) => name).sort()}` === `${wanted.key.map(([name]) => name).sort()}`;
  if (!isWhole || !isSameKey || stored.watermark[2] !== wanted.watermark[2]) return undefined;
  return { ...stored, watermark: wanted.watermark, key, content };
}

/** Hashes rows as an identity says. */
export class RowHashes {
  readonly identity: RowIdentity;
  /** The hashes that each row has. The last is the one that tells it from all others. */
  readonly width: number;
  /** The columns that the hashes cover. */
  readonly columns: readonly Column[];
  readonly #hashers: readonly ((row: Row) => number)[];

  constructor(identity: RowIdentity, columns: readonly Column[]) {
    const { by, watermark, key, content } = identity;
    const lists = by === 'both' ? [key, content] : [by === 'key' ? key : content];
    const places = lists.map((refs) => [watermark, ...refs].map(([, place]) => place));
    this.identity = identity;
    this.width = lists.length;
    this.columns = (places.at(-1) as number[]).map((place) => columns[place] as Column);
    this.#hashers = places.map((list) => rowHasher(columns, list));
  }

  /** `width` hashes for each row in turn. */
  of(rows: readonly Row[]): Float64Array {
    const hashes = new Float64Array(rows.length * this.width);
    for (const [offset, hash] of this.#hashers.entries()) {
      for (let index = 0; index < rows.length; index++)
        hashes[index * this.width + offset] = hash(rows[index] as Row);
    }
    return hashes;
  }

  /** One of the hashes of each row. */
  pick(hashes: Float64Array, which: 'first' | 'last'): Float64Array {
    const offset = which === 'first' ? 0 : this.width - 1;
    return this.width === 1 ? hashes : hashes.filter((_, index) => index % this.width === offset);
  }
}
