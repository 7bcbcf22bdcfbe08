import { setTimeout as sleep } from 'node:timers/promises';
import { seeded } from './random';

const WRITERS = 3;

const TYPES = {
  postgres: { serial: 'bigserial', instant: 'timestamptz', now: 'now()' },
  // Hundredths of a second, so that separate transactions often tie.
  mariadb: { serial: 'bigint AUTO_INCREMENT', instant: 'datetime(2)', now: 'now(2)' },
};

/** Each is copied to a table of its own name. The INSERT targets have no key, so nothing hides a repeat. */
export const TABLES = [
  { name: 'by_id', watermark: 'id', sink: {} },
  { name: 'by_time', watermark: 'at', sink: { batchSize: 25 } },
  { name: 'updated', watermark: 'at', sink: { writeMode: 'UPSERT', upsertKeyColumns: 'id' } },
];

export async function createTables(source, target) {
  const { serial, instant, now } = TYPES[source.kind];
  for (const { name, sink } of TABLES) {
    await source.query(`
      CREATE TABLE ${name} (id ${serial} PRIMARY KEY, at ${instant} NOT NULL DEFAULT ${now}, v int);
      CREATE INDEX ${name}_at ON ${name} (at)`);
    await target.query(
      `CREATE TABLE ${name} (id bigint ${sink.writeMode ? 'PRIMARY KEY' : ''}, at ${instant}, v int)`,
    );
    if (!sink.writeMode) await target.query(`CREATE INDEX ${name}_id ON ${name} (id)`);
  }
}

/** Writers whose transactions overlap, so that they commit out of order. Some are slow, and some roll back. */
export function startWriters(source, seed) {
  const { now } = TYPES[source.kind];
  const counts = { commits: 0, slowCommits: 0, rollbacks: 0 };
  let stopped = false;
  let lastKey = 0;

  async function transact(session, keys, below) {
    // The rows of one statement tie on their time, now and then in a group larger than a batch.
    const values = () => Array.from({ length: below(25) === 0 ? 60 : 1 + below(4) }, () => `(${below(1e6)})`);
    // Only recent rows are updated, so that a later update cannot mend one that was lost.
    const [key, recent] = [++lastKey, keys.at(-1 - below(3))];
    await session.query('BEGIN');
    // PostgreSQL has fixed now() already, though the transaction holds no lock yet.
    if (below(5) === 0) await sleep(below(60));
    await session.query(`
      INSERT INTO by_id (v) VALUES ${values()};
      INSERT INTO by_time (v) VALUES ${values()};
      INSERT INTO updated (id, v) VALUES (${key}, 0);
      UPDATE updated SET v = v + 1, at = ${now} WHERE id = ${recent ?? key}`);
    const slow = below(6) === 0;
    await sleep(slow ? 80 + below(170) : below(20));
    const ending = below(8) === 0 ? 'rollbacks' : slow ? 'slowCommits' : 'commits';
    await session.query(ending === 'rollbacks' ? 'ROLLBACK' : 'COMMIT');
    counts[ending]++;
    if (ending !== 'rollbacks') keys.push(key);
  }

  async function write(writer) {
    const below = seeded(`${seed}/writer ${writer}`);
    const keys = [];
    while (!stopped) {
      const session = await source.connect().catch(() => undefined);
      try {
        while (session && !stopped) {
          await transact(session, keys, below);
          await sleep(below(40));
        }
      } catch {
        // The server went down. The source table is the truth, whatever became of this transaction.
      }
      await session?.close().catch(() => {});
      await sleep(50);
    }
  }

  const writers = Array.from({ length: WRITERS }, (_, writer) => write(writer));
  return async () => {
    stopped = true;
    await Promise.all(writers);
    return counts;
  };
}
