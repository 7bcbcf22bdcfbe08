import type { Row } from '@rowline/core';
import type { Scratch } from '../scratch/scratch';
import { Spool } from '../scratch/spool';

/** A row that is missing, extra or changed. Each side's row is as that side gave it. */
export interface Mismatch {
  readonly id: string;
  readonly source?: Row;
  readonly target?: Row;
  /** More than 1 for equal rows of a table with no key. */
  readonly count: number;
  /** How it looked when it was first seen, if it has been read again since. */
  readonly first?: { readonly source?: Row; readonly target?: Row };
}

export type MismatchKind = 'missing' | 'extra' | 'changed';

export function kindOf({ source, target }: Pick<Mismatch, 'source' | 'target'>): MismatchKind {
  if (!target) return 'missing';
  return source ? 'changed' : 'extra';
}

/** Counts all mismatches of a table, and keeps the first `mostKept` of each kind. */
export class Mismatches {
  readonly counts: Record<MismatchKind, number> = { missing: 0, extra: 0, changed: 0 };
  readonly kept: Spool<Mismatch>;
  readonly #keptCounts: Record<MismatchKind, number> = { missing: 0, extra: 0, changed: 0 };
  readonly #mostKept: number;

  constructor(scratch: Scratch, mostKept = Number.POSITIVE_INFINITY) {
    this.kept = new Spool(scratch);
    this.#mostKept = mostKept;
  }

  get total(): number {
    return this.counts.missing + this.counts.extra + this.counts.changed;
  }

  async add(found: readonly Mismatch[]): Promise<void> {
    const kept: Mismatch[] = [];
    for (const mismatch of found) {
      const kind = kindOf(mismatch);
      this.counts[kind] += mismatch.count;
      if (this.#keptCounts[kind]++ < this.#mostKept) kept.push(mismatch);
    }
    await this.kept.add(kept);
  }
}
