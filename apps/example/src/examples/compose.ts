import { pipeline } from 'node:stream/promises';
import { jdbcSink } from '@rowline/jdbcsink';
import { jdbcSource } from '@rowline/jdbcsource';
import { runJob, transform } from '@rowline/runner';
import { check, type ExampleContext, execute, EMBEDDED as jdbcUrl, readAll } from '../example';

async function* orders(): AsyncGenerator<object> {
  yield { id: 1, email: 'ada@example.com', total: '19.90' };
  yield { id: 2, email: 'bo@example.com', total: '1250.00' };
  yield { id: 3, email: 'cy@example.com', total: 'free' };
  yield { id: 4, email: 'di@example.com', total: '4800.25' };
}

/** A sink as the end of a Node pipeline, and then a graph that fans out through a transform. */
export async function compose({ folder, signal }: ExampleContext): Promise<void> {
  await execute(jdbcUrl, 'CREATE TABLE orders (id int PRIMARY KEY, email text, total numeric(10, 2))');

  const sink = jdbcSink({
    jdbcUrl,
    tableName: 'orders',
    onRowError: 'REJECT_ROW',
    onReject: ({ record, error }) => console.log(`Set aside ${JSON.stringify(record)}: ${error}`),
  });
  const { written, rejected } = await pipeline(orders, sink, { signal });
  console.log(`stream.pipeline -> orders: ${written} written, ${rejected} rejected`);

  const largeAndAnonymous = transform(({ email, ...order }) => (Number(order.total) >= 1000 ? order : null));
  const { flows } = await runJob(
    [
      { id: 'orders', node: jdbcSource({ jdbcUrl, query: 'TABLE orders' }), outputs: ['backup', 'filter'] },
      { id: 'backup', node: jdbcSink({ jdbcUrl, tableName: 'backup', createTable: true }) },
      { id: 'filter', node: largeAndAnonymous, outputs: ['large'] },
      { id: 'large', node: jdbcSink({ jdbcUrl, tableName: 'large', createTable: true }) },
    ],
    { stateDir: folder, signal },
  );
  for (const flow of flows) {
    if (flow.error) throw flow.error;
    console.log(`${flow.source} -> ${flow.sink}: ${flow.written} written`);
  }

  const rowsOf = (table: string): Promise<object[]> =>
    readAll({ jdbcUrl, query: `TABLE ${table} ORDER BY id` });
  const large = await rowsOf('large');
  console.table(large);
  check('backup equals orders', await rowsOf('backup'), await rowsOf('orders'));
  check('large has the large orders, without their email', large, [
    { id: 2, total: '1250.00' },
    { id: 4, total: '4800.25' },
  ]);
}
