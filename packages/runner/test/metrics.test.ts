import { pipe, serveMetrics } from '@rowline/runner';
import { expect, onTestFinished, test } from 'vitest';
import { batchSource, MemorySink, numbered, setting } from './support/memory';

test('one server counts several jobs, and is unhealthy while one has failed', async () => {
  const metrics = await serveMetrics({ port: 0, tags: { 'team.name': 'a "b"\n' } });
  onTestFinished(() => metrics.close());
  const get = (path) => fetch(`http://127.0.0.1:${metrics.port}${path}`);
  const load = (jobId, records, traits) =>
    pipe(batchSource(records), new MemorySink(traits), setting({ jobId, metrics }));
  await load('one', numbered(3));
  await load('one', [...numbered(2), { bad: true }], { rejectRows: true });
  await expect(load('two', [{ bad: true }])).rejects.toThrow();
  const text = await (await get('/metrics')).text();
  const labels = 'job_id="one",source="source",sink="sink",team_name="a \\"b\\"\\n"';
  expect(text).toContain(`rowline_rows_read_total{${labels}} 6`);
  expect(text).toContain(`rowline_rows_written_total{${labels}} 5`);
  expect(text).toContain(`rowline_rows_rejected_total{${labels}} 1`);
  expect(text).toMatch(/^rowline_batch_seconds_count\{.*team_name="a \\"b\\"\\n".*\} 2$/m);
  expect(text).toMatch(/^rowline_failed\{job_id="two".*\} 1$/m);
  expect((await get('/health')).status).toBe(503);
  await load('two', numbered(1));
  expect((await get('/health')).status).toBe(200);
  await expect(serveMetrics({ port: metrics.port })).rejects.toMatchObject({ code: 'METRICS_PORT' });
});

test('a tag may not take the name of a label', async () => {
  await expect(serveMetrics({ port: 0, tags: { sink: 'x' } })).rejects.toThrow(/taken or reserved/);
});
