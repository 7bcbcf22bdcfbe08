import { csvLoad, liveLatency, replicator } from '../entrants/timebase';
import type { Group } from '../workload';

export const timebase: Group = {
  name: 'timebase',
  repeats: 1,
  workloads: [
    {
      name: 'timebase-load',
      title: 'Trades and quotes → hypertable',
      subject: replicator,
      rivals: [{ entrant: csvLoad, within: 1.5 }],
      maxMb: 200,
    },
    {
      name: 'timebase-live',
      title: 'The slowest live message, sent to committed',
      rows: () => 20,
      subject: liveLatency,
      maxSeconds: 1,
    },
  ],
};
