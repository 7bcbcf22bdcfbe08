import { RowlineError, warningsOnly } from '@rowline/core';
import { RetryPolicy } from '@rowline/core/internal';
import { expect, test } from 'vitest';

const lost = new RowlineError('transient', 'LOST', 'connection lost');

function policy(options) {
  const delays = [];
  const log = { ...warningsOnly, warn: ({ delayMs }) => delays.push(delayMs) };
  const retry = new RetryPolicy(
    { log, signal: new AbortController().signal },
    { connected: true, ...options },
  );
  return { retry, delays };
}

test('retries are counted since the last progress', async () => {
  const { retry } = policy({ maxRetries: 1, firstRetryMs: 1 });
  await retry.waitAfter(lost);
  retry.progressed();
  await retry.waitAfter(lost);
  await expect(retry.waitAfter(lost)).rejects.toMatchObject({
    kind: 'fatal',
    message: 'connection lost (gave up after 1 retries)',
  });
});

test('each pause is up to twice the one before, as far as the longest', async () => {
  const { retry, delays } = policy({ firstRetryMs: 8, longestRetryMs: 32 });
  for (const ceiling of [8, 16, 32, 32]) {
    await retry.waitAfter(lost);
    expect(delays.at(-1)).toBeGreaterThanOrEqual(ceiling / 2);
    expect(delays.at(-1)).toBeLessThanOrEqual(ceiling);
  }
});
