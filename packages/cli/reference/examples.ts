import type { COMMANDS } from '../src/dag/commands';

export interface Example {
  readonly purpose: string;
  readonly dag: string;
  /** The files beside the DAG that it needs. */
  readonly modules?: Readonly<Record<string, string>>;
  /** For the test that runs it: its input, and text that its output must contain. */
  readonly stdin?: string;
  readonly prints?: string;
}

const CREDENTIALS = `jobContext:
  otherProperties:
    shop:
      username: rowline
      password: \${SHOP_PASSWORD}
`;

export const EXAMPLES: Record<keyof typeof COMMANDS, Example> = {
  jdbcsource: {
    prints: '"total":19.90',
    purpose: 'Print every order, and then each new one as it is committed.',
    dag: `${CREDENTIALS}dag:
  - id: orders
    commandName: jdbcsource
    config:
      jdbcUrl: jdbc:postgresql://localhost:5432/shop
      credentialId: shop
      query: SELECT * FROM orders WHERE id > :watermark ORDER BY id
      watermarkColumn: id
      pollIntervalMs: 2000
    outputs: [print]
  - id: print
    commandName: stdout
`,
  },
  cdcsource: {
    prints: '"_table":"orders","_op":"insert"',
    purpose: 'Print every order, and then each insert, update and delete as it is committed.',
    dag: `${CREDENTIALS}dag:
  - id: shop
    commandName: cdcsource
    config:
      jdbcUrl: jdbc:postgresql://localhost:5432/shop
      credentialId: shop
      tables: orders
    outputs: [print]
  - id: print
    commandName: stdout
`,
  },
  jdbcsink: {
    stdin: 'region,sku,price\neu,007,1.75\n',
    purpose: 'Apply a price list to a table, and set aside the rows that the database refuses.',
    dag: `${CREDENTIALS}dag:
  - id: list
    commandName: stdin
    config:
      encodingType: CSV
    outputs: [prices]
  - id: prices
    commandName: jdbcsink
    config:
      jdbcUrl: jdbc:mariadb://localhost:3306/shop
      credentialId: shop
      tableName: prices
      writeMode: UPSERT
      upsertKeyColumns: region,sku
      onRowError: REJECT_ROW
`,
  },
  timescaledbsink: {
    stdin: '{"at": 1790000000, "fridge": "a1", "celsius": 3.5}',
    purpose:
      'Load JSON lines such as `{"at": 1790000000, "fridge": "a1", "celsius": 3.5}` into a hypertable.',
    dag: `${CREDENTIALS}dag:
  - id: lines
    commandName: stdin
    outputs: [readings]
  - id: readings
    commandName: timescaledbsink
    config:
      jdbcUrl: jdbc:postgresql://localhost:5432/shop
      credentialId: shop
      tableName: fridge_readings
      timeColumn: at
      timeUnit: SECONDS
`,
  },
  timebasesource: {
    purpose: 'Print the messages of a stream.',
    dag: `dag:
  - id: trades
    commandName: timebasesource
    config:
      url: http://localhost:8011
      stream: trades
    outputs: [print]
  - id: print
    commandName: stdout
`,
  },
  filesource: {
    modules: { 'in/monday.csv': 'sku,price\nA7,1.75\n' },
    purpose: 'Load the files of a folder that this job has not loaded yet.',
    dag: `${CREDENTIALS}  jobId: daily-prices
dag:
  - id: lists
    commandName: filesource
    config:
      path: in/*.csv
    outputs: [history]
  - id: history
    commandName: jdbcsink
    config:
      jdbcUrl: jdbc:postgresql://localhost:5432/shop
      credentialId: shop
      tableName: price_history
      createTable: true
`,
  },
  filesink: {
    purpose: 'Export a query as Parquet.',
    dag: `${CREDENTIALS}dag:
  - id: orders
    commandName: jdbcsource
    config:
      jdbcUrl: jdbc:postgresql://localhost:5432/shop
      credentialId: shop
      query: SELECT * FROM orders
    outputs: [export]
  - id: export
    commandName: filesink
    config:
      path: out/orders.parquet
      overwrite: true
`,
  },
  stdin: {
    stdin: 'sku\nA7\n',
    prints: '{"sku":"A7"}',
    purpose: 'Turn a CSV file into JSON lines.',
    dag: `dag:
  - id: read
    commandName: stdin
    config:
      encodingType: CSV
    outputs: [print]
  - id: print
    commandName: stdout
`,
  },
  stdout: {
    prints: 'Ada,Leeds',
    purpose: 'Export a query as CSV.',
    dag: `${CREDENTIALS}dag:
  - id: customers
    commandName: jdbcsource
    config:
      jdbcUrl: jdbc:postgresql://localhost:5432/shop
      credentialId: shop
      query: SELECT name, city FROM customers
    outputs: [print]
  - id: print
    commandName: stdout
    config:
      encodingType: CSV
`,
  },
  columns: {
    purpose: 'Give one column a new name, leave another out, and put the rest in snake case.',
    dag: `dag:
  - id: read
    commandName: stdin
    outputs: [tidy]
  - id: tidy
    commandName: columns
    config:
      rename: { CustNo: customer_id }
      exclude: [Password]
      case: SNAKE
    outputs: [print]
  - id: print
    commandName: stdout
`,
    stdin: '{"CustNo":7,"FirstName":"Ada","Password":"secret"}\n',
    prints: '{"customer_id":7,"first_name":"Ada"}',
  },
  transform: {
    purpose: 'Drop test accounts, and take the email address out of the rest.',
    dag: `dag:
  - id: read
    commandName: stdin
    outputs: [clean]
  - id: clean
    commandName: transform
    config:
      module: ./clean.mjs
    outputs: [print]
  - id: print
    commandName: stdout
`,
    modules: {
      'clean.mjs': `export default function clean({ email, ...rest }) {
  return email?.endsWith('@example.com') ? null : rest;
}
`,
    },
  },
};

export const FILE_EXAMPLE: Example = {
  purpose: 'Copy two tables, the second only after the first has succeeded.',
  dag: `jobContext:
  jobId: nightly
  maxParallel: \${PARALLEL:-2}
  metricTags: { team: sales }
  otherProperties:
    shop:
      username: rowline
      password: \${SHOP_PASSWORD}

x-from: &from
  jdbcUrl: jdbc:postgresql://localhost:5432/shop
  credentialId: shop
x-to: &to
  jdbcUrl: jdbc:mariadb://localhost:3306/reports
  credentialId: shop
  writeMode: UPSERT
  upsertKeyColumns: id

dag:
  - id: read-customers
    commandName: jdbcsource
    config: { <<: *from, query: SELECT * FROM customers }
    outputs: [customers]
  - id: customers
    commandName: jdbcsink
    config: { <<: *to, tableName: customers }
  - id: read-orders
    commandName: jdbcsource
    config: { <<: *from, query: SELECT * FROM orders }
    outputs: [orders]
    after: [customers]
  - id: orders
    commandName: jdbcsink
    config: { <<: *to, tableName: orders }
`,
};
