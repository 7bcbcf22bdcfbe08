import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, it, onTestFinished } from 'vitest';

const script = fileURLToPath(new URL('../../.ci/summary.js', import.meta.url));
const file = (status, ...tests) => ({ status, assertionResults: tests.map((status) => ({ status })) });

it.each([
  ['a clean run', [file('passed', 'passed', 'skipped')], 0, '1 passed, 0 failed, 1 skipped', 0],
  [
    'a failed test and a broken file',
    [file('failed', 'passed', 'failed'), file('failed')],
    1,
    '1 passed, 2 failed, 0 skipped',
    1,
  ],
  ['an error outside any test', [file('passed', 'passed')], 1, '1 passed, 1 failed, 0 skipped', 1],
  ['a step that failed before the tests', undefined, 1, '0 passed, 1 failed, 0 skipped', 1],
  ['a run in which nothing ran', [file('passed', 'skipped')], 0, '0 passed, 1 failed, 1 skipped', 1],
])('sums up %s', (_name, testResults, exitCode, line, status) => {
  const folder = mkdtempSync(join(tmpdir(), 'rowline-summary-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const report = join(folder, 'report.json');
  writeFileSync(report, testResults ? JSON.stringify({ testResults }) : '');
  const result = spawnSync(process.execPath, [script, report, `${exitCode}`], { encoding: 'utf8' });
  expect([result.stdout, result.status]).toEqual([`${line}\n`, status]);
});
