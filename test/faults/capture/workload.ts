import { setTimeout as sleep } from 'node:timers/promises';
import { seeded } from '../random';

const ACCOUNTS = 40;
const MOST_ADDED_COLUMNS = 60;

/**
 * Every transaction keeps this sum, so a reader who finds another has seen a part of one. The keys of its table
 * never change, because an UPDATE in MySQL can miss a row whose key is being changed.
 */
export const TOTAL = { query: 'SELECT sum(balance) FROM wallets', value: ACCOUNTS * 100 };
export const TABLES = ['accounts', 'wallets', 'entries', 'notes', 'scratch', 'widening', 'history', 'beats'];

export async function createTables(source) {
  const isPostgres = source.kind === 'postgres';
  const rows = (count, row) => Array.from({ length: count }, (_, index) => `(${row(index)})`).join();
  for (const sql of [
    'CREATE TABLE accounts (id int PRIMARY KEY, number int NOT NULL UNIQUE, slot int NOT NULL UNIQUE, balance int NOT NULL, body text)',
    `CREATE TABLE entries (id int PRIMARY KEY, account int, amount int,
      FOREIGN KEY (account) REFERENCES accounts (id) ON DELETE CASCADE ON UPDATE CASCADE)`,
    'CREATE TABLE wallets (id int PRIMARY KEY, balance int NOT NULL)',
    'CREATE TABLE notes (n int, word varchar(9))',
    'CREATE TABLE scratch (id int PRIMARY KEY)',
    'CREATE TABLE widening (id int PRIMARY KEY, v int)',
    'CREATE TABLE history (id int PRIMARY KEY, v int)',
    'CREATE TABLE beats (id int PRIMARY KEY, n int)',
    ...(isPostgres
      ? ['ALTER TABLE notes REPLICA IDENTITY FULL', 'ALTER TABLE accounts ALTER body SET STORAGE EXTERNAL']
      : []),
    `INSERT INTO accounts VALUES ${rows(ACCOUNTS, (at) => `${at}, ${at}, ${at}, 100, repeat('${at % 10}', 3000)`)}`,
    `INSERT INTO wallets VALUES ${rows(ACCOUNTS, (at) => `${at}, 100`)}`,
    `INSERT INTO widening VALUES ${rows(20, (at) => `${at}, 0`)}`,
    `INSERT INTO history VALUES ${rows(30_000, (at) => `${at}, 0`)}`,
    'INSERT INTO beats VALUES (1, 0)',
  ]) {
    await source.query(sql);
  }
}

/** The statements of one piece of work. An account keeps its `slot` when its key changes. */
function workOf(below, added) {
  const [a, b, any, amount] = [below(ACCOUNTS), below(ACCOUNTS), below(2000), below(50)];
  const roll = below(1000);
  const inOne = (...statements) => ['BEGIN', ...statements, below(10) === 0 ? 'ROLLBACK' : 'COMMIT'];
  if (roll < 4) return ['TRUNCATE scratch'];
  if (roll < 8 && added.count < MOST_ADDED_COLUMNS) {
    return [`ALTER TABLE widening ADD c${++added.count} int${below(3) === 0 ? ' DEFAULT 7' : ''}`];
  }
  if (roll < 60)
    return [
      `UPDATE widening SET ${added.count > 0 ? `c${1 + below(added.count)}` : 'v'} = ${any} WHERE id = ${below(20)}`,
    ];
  if (roll < 130) return [`UPDATE accounts SET id = ${ACCOUNTS + any} WHERE slot = ${a}`];
  if (roll < 200) {
    const [first, second] = [2 * (a >> 1), 2 * (a >> 1) + 1];
    return inOne(
      `UPDATE accounts SET number = -1 - number WHERE slot IN (${first}, ${second})`,
      `UPDATE accounts SET number = ${first + second} + 1 + number WHERE slot IN (${first}, ${second})`,
    );
  }
  if (roll < 300)
    return inOne(`DELETE FROM entries WHERE id = ${any}`, `DELETE FROM history WHERE id = ${below(30_000)}`);
  if (roll < 400)
    return inOne(
      `UPDATE notes SET n = ${b} WHERE n = ${a}`,
      `DELETE FROM notes WHERE n = ${below(ACCOUNTS)}`,
    );
  if (roll < 500) return [`INSERT INTO scratch VALUES (${any})`];
  return inOne(
    `UPDATE wallets SET balance = balance - ${amount} WHERE id = ${a}`,
    `UPDATE accounts SET balance = balance - ${amount} WHERE slot = ${a}`,
    `INSERT INTO notes VALUES (${a}, ${below(2) ? "'same'" : 'NULL'})`,
    `DELETE FROM entries WHERE id = ${any}`,
    `INSERT INTO entries SELECT ${any}, id, ${amount} FROM accounts WHERE slot = ${b}`,
    `UPDATE history SET v = v + 1 WHERE id = ${below(30_000)}`,
    `UPDATE wallets SET balance = balance + ${amount} WHERE id = ${b}`,
  );
}

/** Three writers, which outlive deadlocks and restarts. The result stops them, and counts what they finished. */
export function startWriters(source, seed) {
  const added = { count: 0 };
  let isRunning = true;
  let finished = 0;
  async function write(below) {
    let session;
    while (isRunning) {
      try {
        session ??= await source.connect();
        for (const sql of workOf(below, added)) await session.query(sql);
        finished++;
      } catch {
        await session?.query('ROLLBACK').catch(() => {
          session = undefined;
        });
      }
      await sleep(below(100));
    }
  }
  const writers = [0, 1, 2].map((writer) => write(seeded(`${seed}/${writer}`)));
  return async () => {
    isRunning = false;
    await Promise.all(writers);
    return finished;
  };
}
