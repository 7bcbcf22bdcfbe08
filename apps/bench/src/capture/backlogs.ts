import type { TestDatabase } from '@rowline/testkit/servers';

/** Tables, and the changes that a reader of the log then has to catch up with. */
export interface Backlog {
  /** Makes and fills the tables in the same way each time. */
  setUp(database: TestDatabase, changes: number): readonly string[];
  write(database: TestDatabase, changes: number): string;
}

const isMariadb = ({ kind }: TestDatabase): boolean => kind === 'mariadb';

const ORDERS = `CREATE TABLE orders (id bigint PRIMARY KEY, customer int, total decimal(10, 2), status varchar(12),
  note text, at timestamp(6) NULL)`;

const order = (id: string): string =>
  `${id}, ${id} % 5000, ${id} % 99991 / 100.0, 'new', concat('order number ', ${id}), TIMESTAMP '2026-07-23 14:02:11.123456'`;

function insertOrders(database: TestDatabase, first: string, count: number): string {
  const numbers = isMariadb(database) ? `seq_1_to_${count}` : `generate_series(1, ${count}) AS seq`;
  return `INSERT INTO orders SELECT ${order(`(${first} + seq)`)} FROM ${numbers}`;
}

/** Runs the statements as one transaction for each `i` from 1. */
function loop(database: TestDatabase, count: number, statements: string): string {
  if (isMariadb(database)) return `BEGIN NOT ATOMIC FOR i IN 1..${count} DO ${statements}; END FOR; END`;
  return `DO $$ BEGIN FOR i IN 1::bigint..${count} LOOP
    SET LOCAL synchronous_commit = off; ${statements}; COMMIT; END LOOP; END $$`;
}

/** Spreads `i` evenly over 1 to `count`. */
const scattered = (count: number): string => `1 + (i + 2147483648) * 48271 % ${count}`;

export const bulkInserts: Backlog = {
  setUp: () => [ORDERS],
  write: (database, changes) =>
    loop(database, Math.ceil(changes / 1000), insertOrders(database, 'i * 1000', 1000)),
};

/** One row to a transaction: two inserts and two updates for each delete. */
export const mixed: Backlog = {
  setUp: (database, changes) => [ORDERS, insertOrders(database, '0', 2 * changes)],
  write: (database, changes) =>
    loop(
      database,
      changes,
      `IF i % 5 < 2 THEN INSERT INTO orders VALUES (${order(`(${2 * changes} + i)`)});
       ELSEIF i % 5 < 4 THEN UPDATE orders SET status = 'paid', total = total + 1 WHERE id = ${scattered(2 * changes)};
       ELSE DELETE FROM orders WHERE id = ${scattered(2 * changes)}; END IF`,
    ),
};

/** The tables and the transaction of pgbench, with ten branches. */
export const pgbench: Backlog = {
  setUp: (_database, changes) => [
    ...Object.entries({ accounts: Math.ceil(2.5 * changes), tellers: 100, branches: 10 }).flatMap(
      ([name, count]) => [
        `CREATE TABLE ${name} (id int PRIMARY KEY, branch int, balance int, filler char(84))`,
        `INSERT INTO ${name} SELECT id, id % 10, 0, '' FROM generate_series(1, ${count}) AS id`,
      ],
    ),
    'CREATE TABLE history (teller int, branch int, account int, delta int, at timestamp, filler char(22))',
    'ALTER TABLE history REPLICA IDENTITY FULL',
  ],
  write(database, changes) {
    const account = scattered(Math.ceil(2.5 * changes));
    return loop(
      database,
      Math.ceil(changes / 4),
      `UPDATE accounts SET balance = balance + i % 99 WHERE id = ${account};
       UPDATE tellers SET balance = balance + i % 99 WHERE id = 1 + i % 100;
       UPDATE branches SET balance = balance + i % 99 WHERE id = 1 + i % 10;
       INSERT INTO history VALUES (1 + i % 100, 1 + i % 10, ${account}, i % 99, clock_timestamp())`,
    );
  },
};

/** One transaction, of 2 kB a row. */
export const oneTransaction: Backlog = {
  setUp: () => ['CREATE TABLE documents (id int PRIMARY KEY, body text)'],
  write: (_database, changes) =>
    `INSERT INTO documents SELECT id, rpad(id::text, 1990, 'x') FROM generate_series(1, ${changes}) AS id`,
};
