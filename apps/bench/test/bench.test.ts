import { execFile } from 'node:child_process';
import { copyFile, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { hasServer } from '@rowline/testkit/servers';
import { afterAll, describe, expect, test } from 'vitest';
import { readings } from '../src/datasets';
import { sourceFile, sourceTable } from '../src/fixtures';
import { Lab } from '../src/lab';
import { inCheckout } from '../src/paths';
import { summarise } from '../src/race';
import { writePage } from '../src/report/page';
import { goalsOf } from '../src/report/table';
import { intoTarget } from '../src/target';
import { groups } from '../src/workloads';
import { copy, headline } from '../src/workloads/headline';

describe.skipIf(!['postgres', 'timescale', 'mariadb'].every(hasServer))('with servers', () => {
  const lab = new Lab();
  afterAll(() => lab.close());

  test('every workload runs and passes its check', { timeout: 300_000 }, async () => {
    const args = [inCheckout('apps/bench/dist/main.js'), '--rows', '1000', '--repeats', '1', '--no-peers'];
    const { stdout } = await promisify(execFile)(process.execPath, args);
    for (const { name } of groups.flatMap((group) => group.workloads))
      expect(stdout).toContain(`\`${name}\``);
  });

  test.each([
    ['postgres', 'DELETE FROM $ WHERE id = 7'],
    ['postgres', 'UPDATE $ SET temp = temp + 1e-13 WHERE id = 7'],
    ['mariadb', 'UPDATE $ SET temp = temp + 1e-13 WHERE id = 7'],
    ['mariadb', 'UPDATE $ SET ts = ts + INTERVAL 1 MICROSECOND WHERE id = 7'],
  ])('the check of a %s table notices %s', async (to, damage) => {
    const source = await sourceTable(lab, to, readings, 50);
    const database = await lab.database(to);
    const load = (then) =>
      intoTarget(lab, { ...copy, to }, 50, ([table]) =>
        database.query(`INSERT INTO $ SELECT * FROM ${source}; ${then}`.replaceAll('$', table)),
      );
    await load('SELECT 1');
    await expect(load(damage)).rejects.toThrow('Wrong content');
  });

  test('the check notices an upsert that updates nothing', async () => {
    const source = await sourceTable(lab, 'postgres', readings, 50);
    const database = await lab.database('postgres');
    const ignore = ([table]) => database.query(`INSERT INTO ${table} TABLE ${source} ON CONFLICT DO NOTHING`);
    await expect(intoTarget(lab, { ...copy, upsert: true }, 50, ignore)).rejects.toThrow('Wrong content');
  });

  test('the check of JSON lines notices a changed value', async () => {
    const right = await readFile(await sourceFile(lab, 'json', readings, 50), 'utf8');
    const dump = (text) => intoTarget(lab, { ...copy, to: 'json' }, 50, ([path]) => writeFile(path, text));
    await dump(right);
    await expect(dump(right.replace('true', 'false'))).rejects.toThrow('Wrong content');
  });
});

describe('the report', () => {
  const [{ rivals, ...rest }] = headline.workloads;
  const goals = [{ faster: 3.5 }, { within: 1.35 }];
  const workload = { ...rest, rivals: rivals.map(({ entrant }, at) => ({ entrant, ...goals[at] })) };
  const result = (seconds, peakMb) => ({
    workload,
    rows: 1e6,
    repeats: 3,
    sample: { seconds, peakMb },
    rivals: workload.rivals.map((rival, at) => ({ ...rival, sample: { seconds: [7, 1.5][at] } })),
  });

  test('takes the median time and the highest memory', () => {
    const samples = [10, 2, 9].map((seconds) => ({ seconds, peakMb: 100 - seconds }));
    expect(summarise(samples)).toEqual({ seconds: 9, peakMb: 98 });
    expect(summarise(samples.slice(1)).seconds).toBe(5.5);
  });

  test('judges each goal', () => {
    const verdicts = (...figures) => goalsOf(result(...figures)).map(({ isMet }) => isMet);
    expect(verdicts(2, 150)).toEqual([true, true, true]);
    expect(verdicts(2.01, 151)).toEqual([false, true, false]);
    expect(verdicts(2.1)).toEqual([false, false, undefined]);
  });

  test('replaces the figures of every group in the page, and keeps its prose', async () => {
    const folder = await mkdtemp(join(tmpdir(), 'rowline-page-'));
    const path = join(folder, 'performance.md');
    await copyFile(inCheckout('docs/performance.md'), path);
    const prose = (page) => page.replace(/<!-- (\w+) -->.*?<!-- \/\1 -->/gs, '');
    const before = await readFile(path, 'utf8');
    for (const seconds of [88.88, 77.77]) {
      for (const { name } of groups) await writePage(folder, name, [result(seconds, 99)], 'An abacus');
    }
    const after = await readFile(path, 'utf8');
    const chart = await readFile(join(folder, 'performance.svg'), 'utf8');
    await rm(folder, { recursive: true });
    expect(prose(after)).toBe(prose(before));
    expect(after.match(/\d\d\.\d\d s|An abacus/g)).toEqual([...groups.map(() => '77.77 s'), 'An abacus']);
    expect(chart).toContain('77.77 s, Rowline');
  });
});
