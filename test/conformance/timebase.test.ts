import { describeSource } from '@rowline/testkit';
import { timebaseSource } from '@rowline/timebase';
import { onTestFinished } from 'vitest';
import { startTimebase } from '../../packages/timebase/test/support/server';
import { TICKS, tick } from '../../packages/timebase/test/support/wire';

describeSource({
  name: 'a TimeBase stream',
  async create(ids) {
    const server = await startTimebase();
    onTestFinished(server.close);
    const stream = server.add('s', { schema: TICKS });
    const add = (more) => stream.write(...more.map((id) => tick(id, id, 'A', id % 2 ? 'odd' : 'even')));
    add(ids);
    return { source: () => timebaseSource({ url: server.url, stream: 's', pollIntervalMs: 20 }), add };
  },
  idOf: ({ n }) => n,
});
