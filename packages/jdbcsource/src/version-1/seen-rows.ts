import type { Column, Row } from '@rowline/core';
import { stableText } from '@rowline/core/internal';

/** Up to this many rows are remembered one by one, at twelve bytes each. Beyond it, only their sum is. */
export const MOST_EXACT_ROWS = 10_000;

/** The columns that tell one row from another. */
export interface RowIdentity {
  readonly columns: readonly string[];
  /** They are a key, or part of one, so a row stays the same row when its other columns change. */
  readonly isKey: boolean;
}

/** A 64-bit hash of a row's identity, in two halves, and a 32-bit hash of all of it. */
export type Fingerprint = readonly [number, number, number];

export interface StoredRows extends RowIdentity {
  readonly count: number;
  readonly sum: Fingerprint;
  /** Base64 of the fingerprints, big-endian. Absent beyond `MOST_EXACT_ROWS`. */
  readonly rows?: string;
}

/** The delivered rows of a range that the next poll reads again. */
export class SeenRows {
  readonly identity: RowIdentity;
  count = 0;
  #sum: [number, number, number] = [0, 0, 0];
  #rows: Fingerprint[] | undefined = [];

  constructor(identity: RowIdentity) {
    this.identity = identity;
  }

  static from({ columns, isKey, count, sum, rows }: StoredRows): SeenRows {
    const seen = new SeenRows({ columns, isKey });
    const bytes = Buffer.from(rows ?? '', 'base64');
    const read = (at: number): Fingerprint => [
      bytes.readInt32BE(at),
      bytes.readInt32BE(at + 4),
      bytes.readInt32BE(at + 8),
    ];
    seen.count = count;
    seen.#sum = [...sum];
    seen.#rows =
      rows === undefined ? undefined : Array.from({ length: count }, (_, index) => read(index * 12));
    return seen;
  }

  /** `undefined` once there have been too many. */
  get rows(): readonly Fingerprint[] | undefined {
    return this.#rows;
  }

  add(row: Fingerprint): void {
    this.#tally(row, 1);
    if (this.count > MOST_EXACT_ROWS) this.#rows = undefined;
    this.#rows?.push(row);
  }

  /** Takes members of `rows`. */
  remove(gone: ReadonlySet<Fingerprint>): void {
    for (const row of gone) this.#tally(row, -1);
    if (gone.size > 0) this.#rows = this.#rows?.filter((row) => !gone.has(row));
  }

  clear(): void {
    this.count = 0;
    this.#sum = [0, 0, 0];
    this.#rows = [];
  }

  /** Whether the two hold the same rows, in any order. */
  matches(other: SeenRows, inContent: boolean): boolean {
    const parts = inContent ? [0, 1, 2] : [0, 1];
    return this.count === other.count && parts.every((part) => this.#sum[part] === other.#sum[part]);
  }

  store(): StoredRows {
    const bytes = Buffer.allocUnsafe((this.#rows?.length ?? 0) * 12);
    let at = 0;
    for (const row of this.#rows ?? []) for (const part of row) at = bytes.writeInt32BE(part, at);
    return {
      ...this.identity,
      count: this.count,
      sum: [...this.#sum],
      rows: this.#rows && bytes.toString('base64'),
    };
  }

  #tally(row: Fingerprint, sign: 1 | -1): void {
    const sum = this.#sum;
    this.count += sign;
    sum[0] = (sum[0] + sign * row[0]) | 0;
    sum[1] = (sum[1] + sign * row[1]) | 0;
    sum[2] = (sum[2] + sign * row[2]) | 0;
  }
}

/**
 * Checkpoints hold these hashes, so they must never change. They are sums over the cells that are not null,
 * which makes them the same after columns are added or reordered.
 */
export function fingerprinter(columns: readonly Column[], identity: RowIdentity): (row: Row) => Fingerprint {
  const plan = columns.map(({ name, type }) => ({
    type,
    seeds: hash(name, [1, 2]),
    identifies: identity.columns.includes(name),
  }));
  return (row) => {
    let first = 0;
    let second = 0;
    let content = 0;
    for (let index = 0; index < plan.length; index++) {
      const cell = row[index];
      if (cell === null) continue;
      const { type, seeds, identifies } = plan[index] as (typeof plan)[number];
      const [low, high] = hash(stableText(cell, type), seeds);
      content = (content + (low ^ high)) | 0;
      if (!identifies) continue;
      first = (first + low) | 0;
      second = (second + high) | 0;
    }
    // Mixed again, or a sum over rows would not change when two rows swap a value.
    return [mix(first), mix(second), mix(content)];
  };
}

/** Not cryptographic: a call into `crypto` for each cell would cost more than reading it. */
function hash(text: string, seeds: readonly [number, number]): readonly [number, number] {
  let [low, high] = seeds;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    low = Math.imul(low ^ code, 0x9e3779b1);
    low ^= low >>> 15;
    high = Math.imul(high + code, 0x85ebca77);
    high ^= high >>> 13;
  }
  return [mix(low + text.length), mix(high ^ low)];
}

function mix(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x7feb352d);
  const twice = Math.imul(once ^ (once >>> 15), 0x846ca68b);
  return twice ^ (twice >>> 16);
}
