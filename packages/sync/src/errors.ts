import { messageOf, RowlineError } from '@rowline/core';
import type { SyncReport } from './report';

/** The plan cannot be carried out. Nothing was written. */
export class SyncRefusedError extends RowlineError {
  override readonly name: string = 'SyncRefusedError';
  /** A sentence for each. */
  readonly problems: readonly string[];

  constructor(problems: readonly string[]) {
    super('config', 'SYNC_REFUSED', problems.join('\n'));
    this.problems = problems;
  }
}

/** Some tables or keys failed. The rest are in the target, and the next run does what is left. */
export class SyncFailedError extends RowlineError {
  override readonly name: string = 'SyncFailedError';
  readonly report: SyncReport;

  constructor(report: SyncReport) {
    const lines = report.failures.map(({ subject, error }) => `${subject}: ${messageOf(error)}`);
    super('fatal', 'SYNC_FAILED', lines.join('\n'));
    this.report = report;
  }
}
