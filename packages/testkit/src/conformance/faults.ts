import { inspect } from 'node:util';
import { isRowlineError } from '@rowline/core';
import { expect, it } from 'vitest';
import { type Bench, rowsOf } from './bench';

/** Expects an error that neither a retry nor a dead letter would answer. */
async function lastingError(work: Promise<unknown>): Promise<Error> {
  const error = await work.catch((thrown: unknown) => thrown);
  expect(isRowlineError(error) ? error.kind : error).toBeOneOf(['config', 'fatal']);
  return error as Error;
}

export function faultCases(bench: Bench): void {
  it('names a missing table', async () => {
    const table = bench.newName();
    expect((await lastingError(bench.sink(table).write([{ id: 1 }]))).message).toContain(table);
    await lastingError(rowsOf(bench.wholeTable(table)));
  });

  it('does not retry a query that is not SQL', async () => {
    await lastingError(rowsOf(bench.source('SELECT FROM WHERE (')));
  });

  it('blames no row for a table that was dropped', async () => {
    const table = await bench.keyedTable();
    const rejects: unknown[] = [];
    const sink = bench.sink(table, {
      onRowError: 'REJECT_ROW',
      onReject: (reject) => void rejects.push(reject),
    });
    await sink.write([{ id: 1 }]);
    await bench.run(`DROP TABLE "${table}"`);
    await lastingError(sink.write([{ id: 2 }]));
    expect(rejects).toEqual([]);
  });

  it('neither retries nor shows a wrong password', async (test) => {
    bench.needs(test, 'network');
    const credentials = { username: bench.database.credentials?.username ?? '', password: 'Wr0ng-pa55word' };
    const source = bench.source(`SELECT * FROM "${await bench.keyedTable()}"`, { credentials });
    expect(inspect(await lastingError(rowsOf(source)), { depth: 9 })).not.toContain(credentials.password);
  });

  it('takes a refused connection for a passing fault', async (test) => {
    bench.needs(test, 'network');
    const { proxy, jdbcUrl } = await bench.proxy();
    const source = bench.source(`SELECT * FROM "${await bench.keyedTable()}"`, { jdbcUrl });
    await proxy.close();
    await expect(rowsOf(source)).rejects.toMatchObject({ kind: 'transient' });
  });

  it('writes on after its connection is cut', async (test) => {
    bench.needs(test, 'network');
    const { proxy, jdbcUrl } = await bench.proxy();
    const table = await bench.table({ id: bench.profile.ddl.integer });
    const sink = bench.sink(table, { jdbcUrl });
    await sink.write([{ id: 1 }]);
    proxy.cut();
    await sink.write([{ id: 2 }]);
    expect(await bench.ids(table)).toEqual([1, 2]);
  });
}
