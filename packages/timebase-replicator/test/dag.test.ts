import { pipe } from '@rowline/runner';
import { hasServer } from '@rowline/testkit/servers';
import { timebaseSource } from '@rowline/timebase';
import { timescaleDbSink } from '@rowline/timescaledbsink';
import { describe, expect, it } from 'vitest';
import { TICKS, tick } from '../../timebase/test/support/wire';
import { useRig } from './rig';

describe.skipIf(!hasServer('timescale'))('a plain timebasesource', () => {
  const rig = useRig();

  it('resumes within a millisecond, and leaves the other rows of a shared table alone', async () => {
    await rig.db.query(
      `CREATE TABLE ${rig.key} (eventtime timestamptz NOT NULL, symbol text, descriptor_name text, n int);
       INSERT INTO ${rig.key} VALUES ('2023-11-14 22:13:20Z', 'A', 'Tick', 0)`,
    );
    const stream = rig.server.add(rig.key, { schema: TICKS, messages: [tick(1, 0), tick(2, 0, 'B')] });
    const { jdbcUrl, credentials } = rig.db;
    const run = () =>
      pipe(
        timebaseSource({ url: rig.server.url, stream: rig.key }),
        timescaleDbSink({
          jdbcUrl,
          credentials,
          tableName: rig.key,
          timeColumn: 'eventtime',
          migrateData: true,
        }),
        { once: true },
      );
    await run();
    stream.write(tick(3, 0, 'B'), tick(4, 0));
    expect(await run()).toMatchObject({ written: 2 });
    expect(await rig.numbers()).toEqual([0, 1, 2, 3, 4]);
  });
});
