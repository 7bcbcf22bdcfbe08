import { warningsOnly } from '@rowline/core';
import { Database } from '@rowline/sql';
import { expect, onTestFinished, test, vi } from 'vitest';

/** A database whose connections only count themselves. The statement `cut` fails as a lost connection does. */
function counted(pool) {
  const open = new Set();
  const state = { open, most: 0, refuses: false };
  const connect = async () => {
    if (state.refuses) throw new Error('refused');
    const connection = {
      query: async (sql) => (sql === 'cut' ? Promise.reject(new Error('cut')) : { rows: [], affected: 0 }),
      close: async () => void open.delete(connection),
      destroy: () => void open.delete(connection),
    };
    state.most = Math.max(state.most, open.add(connection).size);
    return connection;
  };
  const dialect = { name: 'Counted', classify: ({ message }) => ({ kind: 'transient', message }) };
  const database = new Database(dialect, { address: '', secrets: [], connect });
  const context = { log: warningsOnly, signal: new AbortController().signal, pool };
  const busy = (joined, count) =>
    Promise.all(Array.from({ length: count }, () => joined.use(context, (session) => session.query(''))));
  return { state, context, busy, join: (purpose = 'write') => database.pool(context, purpose) };
}

test('its users share at most its size, also after a connection fails to open, until the last one leaves', async () => {
  const { state, busy, join } = counted({ maxSize: 2, minIdle: 0 });
  const [first, second] = [join(), join()];
  state.refuses = true;
  await expect(busy(first, 1)).rejects.toThrow('refused');
  state.refuses = false;
  await Promise.all([busy(first, 5), busy(second, 5)]);
  await first.leave();
  expect([state.most, state.open.size]).toEqual([2, 2]);
  await second.leave();
  expect(state.open.size).toBe(0);
});

test('idle connections are closed down to the least number', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const { state, busy, join } = counted({ maxSize: 4, minIdle: 1 });
  await busy(join(), 4);
  await vi.advanceTimersByTimeAsync(60_000);
  expect([state.most, state.open.size]).toEqual([4, 1]);
});

test('a lost connection takes the idle ones with it', async () => {
  const { state, context, busy, join } = counted({ maxSize: 4, minIdle: 4 });
  const pool = join();
  await busy(pool, 4);
  await expect(pool.use(context, (session) => session.query('cut'))).rejects.toThrow('cut');
  expect(state.open.size).toBe(0);
});

test('an abort ends the wait for a connection, and spares one that was given back', async () => {
  const { state, context, busy, join } = counted({ maxSize: 1, minIdle: 1 });
  const [pool, stop] = [join(), new AbortController()];
  const stoppable = { ...context, signal: stop.signal };
  await pool.use(stoppable, async () => {});
  const held = await pool.acquire(context);
  const waiting = pool.acquire(stoppable);
  stop.abort(new Error('stopped'));
  await expect(waiting).rejects.toThrow('stopped');
  expect(held.session.isOpen).toBe(true);
  held.release();
  await busy(pool, 2);
  expect(state.most).toBe(1);
});
