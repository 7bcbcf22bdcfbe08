import { RowlineError } from '@rowline/core';
import type { RejectedRecord, SinkHooks } from '../options';

const MOST_LISTED = 10;

export interface WriteCounts {
  readonly written: number;
  readonly rejected: number;
  /** Present with INSERT_IGNORE, and when a trigger has dropped rows. */
  readonly skipped?: number;
}

/** What became of some records, all of whose transactions have committed. */
export interface Outcome {
  written: number;
  skipped: number;
  readonly rejects: (RejectedRecord & { readonly place?: string })[];
}

/** Some records were refused, and there is no `onReject`. The others are committed. */
export class RejectedRecordsError extends RowlineError {
  readonly written: number;
  readonly rejects: readonly RejectedRecord[];

  constructor(written: number, rejects: readonly RejectedRecord[], reasons: readonly string[]) {
    const more = reasons.length > MOST_LISTED ? `; and ${reasons.length - MOST_LISTED} more` : '';
    const list = reasons.slice(0, MOST_LISTED).join('; ');
    super(
      'row',
      'RECORDS_REJECTED',
      `${written} records were committed, and ${rejects.length} refused: ${list}${more}`,
    );
    this.written = written;
    this.rejects = rejects;
  }
}

/** Hands each refused record to `onReject`, or throws them all if there is none. */
export async function reportRejects({ written, rejects }: Outcome, { onReject }: SinkHooks): Promise<void> {
  const records = rejects.map(({ record, error, column }) => ({ record, error, column }));
  if (onReject) for (const record of records) await onReject(record);
  else if (records.length > 0) {
    const reasons = rejects.map(({ place, error }) => `${place}: ${error}`);
    throw new RejectedRecordsError(written, records, reasons);
  }
}
