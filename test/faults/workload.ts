import { setTimeout as sleep } from 'node:timers/promises';
import { seeded } from './random';

const APPLICATIONS = 3;
const HOT_ROWS = 50;
const ID_BLOCK = 50;
const TOLERATED_LAG_MS = 2000;
/** Outlasts the lookback of `busy`, while more rows come than a checkpoint keeps whatever their age. */
const LONG_MS = 6000;

const SQL = {
  postgres: {
    serial: 'bigserial',
    instant: 'timestamptz',
    local: 'timestamp(3)',
    now: 'now()',
    series: (count) => `generate_series(1, ${count}) AS seq`,
  },
  mariadb: {
    serial: 'bigint AUTO_INCREMENT',
    // Hundredths of a second, so that separate transactions often tie.
    instant: 'timestamp(2)',
    local: 'datetime(3)',
    now: 'now(2)',
    series: (count) => `seq_1_to_${count}`,
  },
};

const UPSERT = { writeMode: 'UPSERT', upsertKeyColumns: 'id' };

/** Each is copied to a table of its own name. The INSERT targets have no key, so nothing hides a repeat. */
export const TABLES = [
  { name: 'by_id', watermark: 'id', fromReplica: true },
  { name: 'by_block', watermark: 'id' },
  { name: 'by_time', watermark: 'at', sink: { batchSize: 25 } },
  { name: 'stamped', watermark: 'at', isStamped: true, fromReplica: true },
  { name: 'updated', watermark: 'at', sink: UPSERT },
  { name: 'hot', watermark: 'at', isStamped: true, sink: UPSERT },
  // The one setting that is no default: without it, a run would end before any row is forgotten.
  { name: 'busy', watermark: 'at', lookback: '2s' },
];

export async function createTables(source, target) {
  const { serial, instant, local, now, series } = SQL[source.kind];
  for (const { name, sink, isStamped } of TABLES) {
    const [time, stamp] = isStamped ? [local, ''] : [instant, `DEFAULT ${now}`];
    await source.query(`
      CREATE TABLE ${name} (id ${serial} PRIMARY KEY, at ${time} NOT NULL ${stamp}, v int);
      CREATE INDEX ${name}_at ON ${name} (at)`);
    await target.query(
      `CREATE TABLE ${name} (id bigint ${sink === UPSERT ? 'PRIMARY KEY' : ''}, at ${time}, v int)`,
    );
    if (sink !== UPSERT) await target.query(`CREATE INDEX ${name}_id ON ${name} (id)`);
  }
  await source.query(`INSERT INTO hot (at, v) SELECT ${stampOf(0)}, 0 FROM ${series(HOT_ROWS)}`);
}

/** A time from the clock of an application server, as an ORM writes it. */
function stampOf(skewMs) {
  return `TIMESTAMP '${new Date(Date.now() + skewMs).toISOString().slice(0, -1).replace('T', ' ')}'`;
}

/**
 * Writers and readers that behave as applications do. They slow down while the job lags, so that a slow machine
 * does not fail the test. Gives the way to stop them, which resolves with what they did.
 */
export function startWriters(source, seed, lagMs) {
  const { now, series } = SQL[source.kind];
  const counts = {
    commits: 0,
    slowCommits: 0,
    rollbacks: 0,
    bulkUpdates: 0,
    longTransactions: 0,
    reports: 0,
  };
  const stop = new AbortController();
  const pause = (ms) => sleep(ms, undefined, { signal: stop.signal }).catch(() => {});
  let lastKey = 0;
  let lastBlock = 0;

  /** Its clock is off by up to two seconds, and it takes ids in blocks. Its transactions overlap the others'. */
  function application(below) {
    const skewMs = below(4000) - 2000;
    const keys = [];
    let block = [];
    return async (session) => {
      // The rows of one statement tie on their time, now and then in a group larger than a batch.
      const values = () =>
        Array.from({ length: below(25) === 0 ? 60 : 1 + below(4) }, () => `(${below(1e6)})`);
      // Only recent rows are updated, so that a later update cannot mend one that was lost.
      const [key, recent] = [++lastKey, keys.at(-1 - below(3))];
      if (block.length === 0) {
        const first = lastBlock++ * ID_BLOCK;
        block = Array.from({ length: ID_BLOCK }, (_, index) => first + index + 1);
      }
      const ids = block.splice(0, 5).map((id) => `(${id}, 0)`);
      const stamp = stampOf(skewMs);
      // It has read its clock, and waits for a connection from its pool.
      if (below(5) === 0) await sleep(below(100));
      await session.query('BEGIN');
      // PostgreSQL has fixed now() already, though the transaction holds no lock yet.
      if (below(5) === 0) await sleep(below(60));
      await session.query(`
        INSERT INTO by_id (v) VALUES ${values()};
        INSERT INTO by_block (id, v) VALUES ${ids};
        INSERT INTO by_time (v) VALUES ${values()};
        INSERT INTO stamped (at, v) VALUES (${stamp}, 0);
        INSERT INTO hot (at, v) VALUES (${stamp}, 0);
        INSERT INTO updated (id, v) VALUES (${key}, 0);
        UPDATE updated SET v = v + 1, at = ${now} WHERE id = ${recent ?? key}`);
      const slow = below(6) === 0;
      await sleep(slow ? 80 + below(170) : below(20));
      const ending = below(8) === 0 ? 'rollbacks' : slow ? 'slowCommits' : 'commits';
      await session.query(ending === 'rollbacks' ? 'ROLLBACK' : 'COMMIT');
      counts[ending]++;
      if (ending !== 'rollbacks') keys.push(key);
      await sleep(below(40));
    };
  }

  const hotRows = (below) => async (session) => {
    const isBulk = below(20) === 0;
    const rows = isBulk ? `id <= ${HOT_ROWS}` : `id = ${1 + below(HOT_ROWS)}`;
    await session.query(`UPDATE hot SET v = v + 1, at = ${stampOf(below(1000) - 500)} WHERE ${rows}`);
    if (isBulk) counts.bulkUpdates++;
    await sleep(10);
  };

  const imports = () => async (session) => {
    await session.query(`INSERT INTO busy (v) SELECT seq FROM ${series(600)}`);
    await pause(200);
  };

  const longTransactions = () => async (session) => {
    await session.query('BEGIN; INSERT INTO busy (v) VALUES (-1); INSERT INTO by_time (v) VALUES (-1)');
    await pause(LONG_MS);
    await session.query('COMMIT');
    counts.longTransactions++;
  };

  const reports = (below) => async (session) => {
    await session.query('START TRANSACTION READ ONLY; SELECT count(*) FROM by_time');
    await pause(1000 + below(4000));
    await session.query('COMMIT');
    counts.reports++;
  };

  async function keepRunning(actor, index) {
    const step = actor(seeded(`${seed}/writer ${index}`));
    while (!stop.signal.aborted) {
      const session = await source.connect().catch(() => undefined);
      try {
        while (session && !stop.signal.aborted) {
          await step(session);
          if (lagMs() > TOLERATED_LAG_MS) await pause(lagMs() / 10);
        }
      } catch {
        // The server went down. The source table is the truth, whatever became of this transaction.
      }
      await session?.close().catch(() => {});
      await sleep(50);
    }
  }

  const actors = [...Array(APPLICATIONS).fill(application), hotRows, imports, longTransactions, reports];
  const running = actors.map(keepRunning);
  return async () => {
    stop.abort();
    await Promise.all(running);
    return counts;
  };
}
