import { hasServer } from '@rowline/testkit/servers';
import { describe, expect, it } from 'vitest';
import { jsonLines } from '../../timebase/test/support/recordings';
import { upTo } from '../../timebase/test/support/wire';
import { useRig } from './rig';

const STATES = jsonLines('spaces/version-1.jsonl');

describe.skipIf(!hasServer('timescale'))('a table and a checkpoint of version 1', () => {
  const rig = useRig();

  async function restore({ rows, checkpoint }) {
    rig.key = 'spaces';
    const insert = (table, records) =>
      `INSERT INTO ${table} SELECT * FROM json_populate_recordset(NULL::${table}, '${JSON.stringify(records)}')`;
    await rig.db.query(
      `DROP TABLE IF EXISTS spaces;
       DROP TABLE IF EXISTS rowline_checkpoints;
       CREATE TABLE spaces (descriptor_name VARCHAR, n INTEGER, id BIGSERIAL, eventtime TIMESTAMP, symbol VARCHAR,
         PRIMARY KEY (id, eventtime));
       SELECT create_hypertable('spaces', 'eventtime', chunk_time_interval => INTERVAL '1 day');
       ${insert('spaces', rows)};
       SELECT setval('spaces_id_seq', ${rows.length});
       CREATE TABLE rowline_checkpoints (${Object.keys(checkpoint).map((name) => `${name} text`)}, PRIMARY KEY (id));
       ${insert('rowline_checkpoints', [checkpoint])}`,
    );
    rig.server.addSpaces('3-new-space', rig.key);
  }

  describe.each(STATES)('saved at $step', (state) => {
    it.each(['false', 'true'])('get each later message once (mirror: %s)', async (mirror) => {
      await restore(state);
      const env = { TIMEBASE_MIRROR_DELETES: mirror };
      expect(await rig.once(env)).toMatchObject([{ written: 8 - state.rows.length }]);
      expect(await rig.once(env)).toMatchObject([{ written: 0 }]);
      expect([await rig.numbers(), rig.log.lines.filter(({ level }) => level === 'warn')]).toEqual([
        upTo(8),
        [],
      ]);
    });
  });

  it.each([
    ['expired', "SELECT drop_chunks('spaces', INTERVAL '30 days')", [6, 7, 8]],
    ['were truncated', 'TRUNCATE spaces', upTo(8)],
    ['were dropped', 'DROP TABLE spaces', upTo(8)],
  ])('go on rightly after all rows %s', async (_name, sql, numbers) => {
    await restore(STATES[1]);
    await rig.db.query(sql);
    await rig.once();
    expect(await rig.numbers()).toEqual(numbers);
  });
});
