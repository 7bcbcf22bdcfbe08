import { megabyteRows } from '../datasets';
import { idlePoll, rowline } from '../entrants/rowline';
import type { Job } from '../job';
import { FLAT_MEMORY_MB, type Group, times } from '../workload';
import { copy } from './headline';

const polled = { ...copy, watermark: 'id' };
const upserted = { ...copy, upsert: true };
const slowLink = { bytesPerSecond: 3e6 };
const throttled: Job = { ...copy, sourceLink: slowLink, sinkLink: slowLink };
const inFour = (job: Job): Job => ({ ...job, source: { partitionColumn: 'id', partitions: 4 } });

export const scale: Group = {
  name: 'scale',
  repeats: 1,
  workloads: [
    {
      name: 'ten-rows',
      title: 'Ten rows, start to exit',
      rows: () => 10,
      repeats: 7,
      subject: rowline(copy),
      maxSeconds: 0.25,
    },
    {
      name: 'slow-sink',
      title: 'Behind a sink that takes 20 MB/s',
      subject: rowline({ ...copy, sinkLink: { bytesPerSecond: 20e6 } }),
      maxMb: FLAT_MEMORY_MB,
    },
    {
      name: 'megabyte-rows',
      title: 'Rows of 1 MB',
      rows: times(0.0006),
      subject: rowline({ ...copy, data: megabyteRows }),
      maxMb: 400,
    },
    {
      name: 'partitions',
      title: 'Four partitions',
      repeats: 2,
      subject: rowline(inFour(copy)),
      rivals: [{ entrant: rowline(copy, 'one partition') }],
    },
    {
      name: 'partitions-upsert',
      title: 'Four partitions, UPSERT',
      repeats: 2,
      subject: rowline(inFour(upserted)),
      rivals: [{ entrant: rowline(upserted, 'one partition') }],
    },
    {
      name: 'partitions-throttled',
      title: 'Four partitions, 3 MB/s a connection',
      rows: times(0.25),
      subject: rowline(inFour(throttled)),
      rivals: [{ entrant: rowline(throttled, 'one partition'), faster: 3 }],
    },
    {
      name: 'ten-million',
      title: 'Ten times the rows',
      rows: times(10),
      subject: rowline(copy),
      rivals: [{ entrant: rowline(copy, 'a tenth of the rows'), rows: times(0.1) }],
      maxMb: FLAT_MEMORY_MB,
    },
    {
      name: 'idle-poll',
      title: 'Start, one idle poll, exit',
      rows: times(10),
      subject: idlePoll(polled),
      rivals: [{ entrant: idlePoll(polled, 'a table of ten rows'), rows: () => 10 }],
    },
  ],
};
