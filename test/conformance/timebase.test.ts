import { describeSource } from '@rowline/testkit';
import { timebaseSource } from '@rowline/timebase';
import { startTimebase } from '../../packages/timebase/test/support/server';
import { TICKS, tick } from '../../packages/timebase/test/support/wire';

const ticksOf = (ids) => ids.map((id) => tick(id));

describeSource({
  name: 'timebasesource',
  idOf: ({ n }) => n,
  async create(ids) {
    const server = await startTimebase();
    const stream = server.add('s', { schema: TICKS, messages: ticksOf(ids) });
    return {
      source: () => timebaseSource({ url: server.url, stream: 's', pollIntervalMs: 20 }),
      add: (more) => stream.write(...ticksOf(more)),
      drop: () => server.close(),
    };
  },
});
