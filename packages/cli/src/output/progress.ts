import type { FlowStatus, JobReport } from '@rowline/runner';
import { counted, duration, grouped } from './text';

const RATE_WINDOW_MS = 3000;

/** The states worth a word, the most pressing first. */
const NOTABLE: readonly (readonly [FlowStatus, string])[] = [
  ['retrying', 'retrying'],
  ['blocked', 'waiting for parent rows'],
  ['standby', 'standby'],
  ['connecting', 'connecting'],
  ['reading', ''],
  ['caught-up', 'caught up'],
];

/** Words a job's progress, with the rate of the last few seconds. */
export class ProgressMeter {
  #samples: Pick<JobReport, 'read' | 'elapsedMs'>[] = [{ read: 0, elapsedMs: 0 }];

  line({ flows, read, written, rejected, elapsedMs }: JobReport): string {
    const [oldest = { read, elapsedMs }] = this.#samples;
    const rate = ((read - oldest.read) * 1000) / Math.max(1, elapsedMs - oldest.elapsedMs);
    const recent = this.#samples.filter((sample) => sample.elapsedMs > elapsedMs - RATE_WINDOW_MS);
    this.#samples = [...recent, { read, elapsedMs }];
    const ended = flows.filter(({ status }) => status === 'done' || status === 'failed').length;
    const positions = new Set(flows.flatMap(({ position }) => position ?? []));
    return [
      `${counted(written, 'row')}`,
      `${grouped(rate)} rows/s`,
      duration(elapsedMs),
      rejected > 0 && `${grouped(rejected)} rejected`,
      flows.length > 1 && `${ended} of ${flows.length} ended`,
      NOTABLE.find(([status]) => flows.some((flow) => flow.status === status))?.[1],
      positions.size > 0 && `at ${[...positions].join(', ')}`,
    ]
      .filter(Boolean)
      .join(' | ');
  }
}
