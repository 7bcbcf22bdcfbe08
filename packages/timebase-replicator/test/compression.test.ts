import { hasServer } from '@rowline/testkit/servers';
import { beforeEach, describe, expect, it } from 'vitest';
import { int, schemaXml, TICKS, tick, upTo } from '../../timebase/test/support/wire';
import { useRig } from './rig';

describe.skipIf(!hasServer('timescale'))('a compressed table', () => {
  const rig = useRig();
  beforeEach(async ({ skip }) => {
    const [[license]] = await rig.db.rows('SHOW timescaledb.license');
    skip(license === 'apache', 'this TimescaleDB has no compression');
  });

  async function compressed(messages) {
    const stream = rig.server.add(rig.key, { schema: TICKS, messages });
    await rig.once();
    await rig.db.query(
      `ALTER TABLE ${rig.key} SET (timescaledb.compress, timescaledb.compress_segmentby = 'symbol');
       SELECT compress_chunk(show_chunks('${rig.key}'))`,
    );
    return stream;
  }

  function widen(stream) {
    stream.schema = schemaXml({ Tick: { n: 'INTEGER INT64' } });
    stream.messages = [1, 2 ** 40].map((n, index) => ({ ...tick(1, index + 1), body: int(n, 8) }));
  }

  it('has a column widened, and is compressed again', async () => {
    widen(await compressed([tick(1)]));
    await rig.once();
    const chunks = `SELECT compression_status FROM chunk_compression_stats('${rig.key}')`;
    expect([await rig.numbers(), await rig.db.rows(chunks)]).toEqual([[1, 2 ** 40], [['Compressed']]]);
  });

  it('names the column and a remedy that works, if it is too large to decompress', async () => {
    widen(await compressed([tick(1)]));
    await rig.db.query(
      'UPDATE _timescaledb_catalog.compression_chunk_size SET uncompressed_heap_size = 1e10',
    );
    const [{ error }] = await rig.run({}, { once: true });
    expect(error.message).toContain('the column "n" needs a wider type');
    await rig.db.query(/SELECT .*?;/.exec(error.message)[0]);
    await rig.once();
    expect(await rig.numbers()).toEqual([1, 2 ** 40]);
  });

  it('mirrors a purge that reaches into 101 segments', async () => {
    const stream = await compressed(upTo(101_000).map((n) => tick(n, n, `S${n % 101}`)));
    stream.messages.splice(0, 500);
    await rig.once({ TIMEBASE_MIRROR_DELETES: 'true' });
    expect(await rig.db.rows(`SELECT min(n), count(*) FROM ${rig.key}`)).toEqual([['501', '100500']]);
  });
});
