import { afterEach, expect, test, vi } from 'vitest';
import { SyncMeter } from '../src/output/sync-progress';
import { terminalOutput } from '../src/output/terminal';
import { duration, hideUrlPasswords } from '../src/output/text';

const CLEAR = '\r\u001B[K';

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

test('the progress line fits the terminal, stays below the log, and is gone at the end', async () => {
  vi.useFakeTimers();
  vi.stubEnv('TERM', 'xterm');
  const written: string[] = [];
  const screen = {
    isTTY: true,
    columns: 61,
    hasColors: () => false,
    write: (text: string) => written.push(text),
  };
  const output = terminalOutput(screen, 'info');
  const flows = [{ status: 'caught-up', position: `\u001B[2J\n${'9'.repeat(80)}` }];
  output.follow?.({
    progress: () => ({ flows, read: 12_000, written: 12_000, rejected: 0, elapsedMs: 2000 }),
    result: new Promise((resolve) => setTimeout(resolve, 500)),
  });
  await vi.advanceTimersByTimeAsync(250);
  output.log.debug({}, 'unseen');
  output.log.warn({ node: 'read' }, 'slow');
  await vi.advanceTimersByTimeAsync(1000);

  const line = '12,000 rows | 6,000 rows/s | 2.0 s | caught up | at \uFFFD[2J 999';
  expect(written.slice(0, 2)).toEqual([CLEAR + line, `${CLEAR}warning: slow  (node=read)\n${line}`]);
  expect(written.at(-1)).toBe(CLEAR);
});

test("sync shows each table's progress, and the time left", () => {
  const table = (name, status, rows, estimatedRows) => {
    return { target: { name }, action: 'load', status, rows, estimatedRows, estimatedBytes: estimatedRows };
  };
  const at = (elapsedMs, rows) => ({
    elapsedMs,
    tables: [
      table('orders', 'loading', rows, 8000),
      table('items', 'building', 1000, 1000),
      table('tags', 'done', 0, 1000),
    ],
  });
  const meter = new SyncMeter();
  meter.lines(at(1000, 0));
  expect(meter.lines(at(4000, 2000))).toEqual([
    'orders  2,000 of about 8,000 rows  25%               about 9.0 s left',
    'items   1,000 rows                 keys and indexes',
    '1 of 3 tables | 3,000 rows | 4.0 s | about 7.0 s left',
  ]);
});

test('durations', () => {
  expect([12, 1540, 61_000, 7_380_000].map(duration)).toEqual(['12 ms', '1.5 s', '1 min 1 s', '2 h 3 min']);
});

test.for([
  ['postgres://me:p@ss/w@host/db', 'postgres://me:***@host/db'],
  [
    'jdbc:postgresql://host:5432/db?user=me&password=a%20b&ssl=true',
    'jdbc:postgresql://host:5432/db?user=me&password=***&ssl=true',
  ],
  ['jdbc:sqlserver://host;password={a;b};user=me', 'jdbc:sqlserver://host;password=***;user=me'],
  ['mysql+pymysql://me@server:secret@host/db', 'mysql+pymysql://me@server:***@host/db'],
  ['jdbc:sqlserver://host;accessToken={a}};b};user=me', 'jdbc:sqlserver://host;accessToken=***;user=me'],
  ['jdbc:oracle:thin:@host/db?password="a&b"&sdu=1', 'jdbc:oracle:thin:@host/db?password=***&sdu=1'],
  ['jdbc:oracle:thin:me/secret@//host/db', 'jdbc:oracle:thin:me/***@//host/db'],
])('the password in %s is hidden', ([url, hidden]) => {
  expect(hideUrlPasswords(url)).toBe(hidden);
});
