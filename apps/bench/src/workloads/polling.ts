import { type Dataset, readings } from '../datasets';
import { busyFirstLoad, elapsed, idleStream, steadyStream } from '../entrants/polling';
import { idlePoll, rowline } from '../entrants/rowline';
import { FLAT_MEMORY_MB, type Group, times, type Workload } from '../workload';
import { copy } from './headline';

const byTime: Dataset = { ...readings, name: 'by_time', key: 'ts, id' };

/** One id is missing after every tenth. */
const gapped: Dataset = {
  name: 'gapped',
  key: 'id',
  postgres: { ...readings.postgres, id: ['bigint', 'i + i / 10'] },
};

function firstLoad(name: string, title: string, data: Dataset, watermark: string): Workload {
  const job = { ...copy, data };
  const rivals = [{ entrant: rowline(job, 'batch mode'), within: 1.15 }];
  return { name, title, repeats: 5, subject: rowline({ ...job, watermark }), rivals, maxMb: FLAT_MEMORY_MB };
}

export const polling: Group = {
  name: 'polling',
  repeats: 1,
  workloads: [
    firstLoad('streaming-by-time', 'Streaming first load, by a timestamp', byTime, 'ts'),
    firstLoad('streaming-gaps', 'Streaming first load, by ids with gaps', gapped, 'id'),
    {
      name: 'busy-first-load',
      title: 'First load of a MariaDB table with 100 updates a second',
      subject: busyFirstLoad(),
      rivals: [{ entrant: busyFirstLoad('a quarter of the rows'), rows: times(0.25), within: 5 }],
    },
    {
      name: 'steady-stream',
      title: "5,000 new rows a second: the source's time",
      rows: times(3.3),
      subject: steadyStream,
      rivals: [{ entrant: elapsed, faster: 10 }],
      maxMb: FLAT_MEMORY_MB,
    },
    {
      name: 'idle-stream-gaps',
      title: 'One idle poll of a stream, by ids with gaps',
      rows: times(10),
      subject: idleStream(gapped),
      rivals: [{ entrant: idleStream(readings, 'a table of ten rows'), rows: () => 10, within: 2 }],
    },
    {
      name: 'idle-poll-gaps',
      title: 'Start, one idle poll, exit, by ids with gaps',
      rows: times(10),
      subject: idlePoll({ ...copy, data: gapped, watermark: 'id' }),
      rivals: [
        { entrant: idlePoll({ ...copy, watermark: 'id' }, 'a table of ten rows'), rows: () => 10, within: 2 },
      ],
    },
  ],
};
