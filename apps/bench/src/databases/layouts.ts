import { type Family, readings } from '../datasets';
import { definitions, generate, namesOf } from '../sql';

/** A whole database: how to make it, and how to tell that a copy of it is right. */
export interface Layout {
  readonly name: string;
  statements(family: Family, rows: number): string[];
  /** For each table, the values that its checksum covers, as SQL that suits any sensible choice of types. */
  tables(family: Family, rows: number): Record<string, string>;
  readonly foreignKeys: number;
  indexes(rows: number): number;
}

const numbers = (family: Family, count: number): string =>
  family === 'postgres'
    ? `generate_series(1, ${count}::bigint) AS numbers(i)`
    : `(SELECT seq AS i FROM seq_1_to_${count}) AS numbers`;

const serial = (family: Family, type: 'int' | 'bigint'): string =>
  family === 'postgres'
    ? `id ${type === 'int' ? 'serial' : 'bigserial'} PRIMARY KEY`
    : `id ${type} AUTO_INCREMENT PRIMARY KEY`;

const lookupNames = (count: number): string[] => Array.from({ length: count }, (_, at) => `lookup_${at + 1}`);
const lookupTables = (count: number) =>
  Object.fromEntries(lookupNames(count).map((name) => [name, 'id, label']));
const LOOKUP_ROWS = 50;

function lookups(family: Family, count: number): string[] {
  return lookupNames(count).map(
    (name) => `CREATE TABLE ${name} (${serial(family, 'int')}, label varchar(40) NOT NULL);
      INSERT INTO ${name} (label) SELECT md5(concat(i)) FROM ${numbers(family, LOOKUP_ROWS)}`,
  );
}

const SHOP_LOOKUPS = 40;
/** The rows of the shop for each of its order lines. */
export const SHOP_SCALE = 1.81;

export const shop: Layout = {
  name: 'shop',
  foreignKeys: 3,
  indexes: () => 10 + SHOP_LOOKUPS,
  statements(family, rows) {
    const count = (share: number): number => Math.max(1, Math.round((rows / SHOP_SCALE) * share));
    const [customers, products, orders] = [count(0.1), count(0.01), count(0.4)];
    const isPostgres = family === 'postgres';
    const time = isPostgres ? 'timestamp(6)' : 'datetime(6)';
    const after = (unit: string, amount: string): string =>
      `TIMESTAMP '2026-01-01 00:00:00' + ${isPostgres ? `(${amount}) * interval '1 ${unit}'` : `INTERVAL (${amount}) ${unit}`}`;
    const from = (total: number): string => `FROM ${numbers(family, total)}`;
    return [
      `CREATE TABLE customers (${serial(family, 'int')}, email varchar(80) NOT NULL, name varchar(60) NOT NULL,
         vip boolean NOT NULL DEFAULT false, joined date NOT NULL);
       INSERT INTO customers (email, name, vip, joined) SELECT concat('u', i, '@example.com'),
         concat('Zoë ', left(md5(concat(i)), 12)), i % 9 = 0, ${after('day', 'i % 2000')} ${from(customers)}`,
      `CREATE TABLE products (${serial(family, 'int')}, sku varchar(20) NOT NULL, title varchar(120) NOT NULL,
         price numeric(10,2) NOT NULL);
       INSERT INTO products (sku, title, price) SELECT concat('sku-', i), md5(concat(i)), i % 9973 * 0.01 ${from(products)}`,
      `CREATE TABLE orders (${serial(family, 'bigint')}, customer_id int NOT NULL, status varchar(12) NOT NULL DEFAULT 'new',
         total numeric(12,2) NOT NULL, placed ${time} NOT NULL);
       INSERT INTO orders (customer_id, status, total, placed) SELECT 1 + i * 7 % ${customers},
         CASE i % 3 WHEN 0 THEN 'new' WHEN 1 THEN 'paid' ELSE 'sent' END, i % 99991 * 0.01,
         ${after('microsecond', 'i * 1000001')} ${from(orders)}`,
      `CREATE TABLE order_lines (order_id bigint NOT NULL, line smallint NOT NULL, product_id int NOT NULL,
         quantity int NOT NULL, price numeric(10,2) NOT NULL, PRIMARY KEY (order_id, line));
       INSERT INTO order_lines SELECT floor((i + 2) / 3), i % 3, 1 + i * 13 % ${products}, 1 + i % 5, i % 9973 * 0.01
       ${from(count(1))}`,
      `CREATE TABLE events (${serial(family, 'bigint')}, customer_id int, kind varchar(20) NOT NULL, detail text,
         at ${time} NOT NULL);
       INSERT INTO events (customer_id, kind, detail, at) SELECT nullif(i % ${customers}, 0), concat('kind-', i % 20),
         repeat(md5(concat(i)), 4), ${after('microsecond', 'i * 2000001')} ${from(count(0.3))}`,
      `CREATE UNIQUE INDEX customers_email ON customers (email);
       CREATE INDEX orders_customer ON orders (customer_id); CREATE INDEX orders_placed ON orders (placed);
       CREATE INDEX lines_product ON order_lines (product_id); CREATE INDEX events_at ON events (at)`,
      `${isPostgres ? '' : 'SET foreign_key_checks = 0;'}
       ALTER TABLE orders ADD FOREIGN KEY (customer_id) REFERENCES customers (id);
       ALTER TABLE order_lines ADD FOREIGN KEY (order_id) REFERENCES orders (id),
         ADD FOREIGN KEY (product_id) REFERENCES products (id)`,
      ...lookups(family, SHOP_LOOKUPS),
    ];
  },
  tables(family) {
    const as = (type: string): string => (family === 'postgres' ? `::${type}` : '');
    return {
      customers: `id, email, name, vip${as('int')}, joined`,
      products: 'id, sku, title, price',
      orders: `id, customer_id, status, total, placed${as('timestamp')}`,
      order_lines: 'order_id, line, product_id, quantity, price',
      events: `id, customer_id, kind, detail, at${as('timestamp')}`,
      ...lookupTables(SHOP_LOOKUPS),
    };
  },
};

const smallTableCount = (rows: number): number => Math.ceil(rows / LOOKUP_ROWS);

export const smallTables: Layout = {
  name: 'small-tables',
  foreignKeys: 0,
  indexes: smallTableCount,
  statements: (family, rows) => lookups(family, smallTableCount(rows)),
  tables: (_, rows) => lookupTables(smallTableCount(rows)),
};

export const oneTable: Layout = {
  name: 'one-table',
  foreignKeys: 0,
  indexes: () => 1,
  statements: (family, rows) => [
    `CREATE TABLE readings (${definitions(readings, family).join(', ')})`,
    `INSERT INTO readings ${generate(readings, family, 1, rows)}`,
    'ALTER TABLE readings ADD PRIMARY KEY (id)',
  ],
  tables: () => ({ readings: namesOf(readings).join(', ') }),
};
