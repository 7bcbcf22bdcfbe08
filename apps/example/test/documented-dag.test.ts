import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import sqlite from 'node-sqlite3-wasm';
import { expect, it, onTestFinished } from 'vitest';

const repository = fileURLToPath(new URL('../../..', import.meta.url));

it('the built command runs the DAG of the page on adding a dialect', () => {
  const folder = mkdtempSync(join(tmpdir(), 'rowline-docs-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const page = readFileSync(join(repository, 'docs/adding-a-dialect.md'), 'utf8');
  writeFileSync(join(folder, 'dag.yaml'), /```yaml\n(.*?)```/s.exec(page)[1]);
  symlinkSync(join(repository, 'apps'), join(folder, 'apps'));

  execFileSync(process.execPath, [join(repository, 'packages/cli/bin/rowline.js'), 'run', 'dag.yaml'], {
    cwd: folder,
    input: '{"device":"a1","value":0.12345678901234567891}\n',
    stdio: 'pipe',
  });

  const database = new sqlite.Database(join(folder, 'readings.db'));
  onTestFinished(() => database.close());
  expect(database.all('SELECT * FROM readings')).toEqual([{ device: 'a1', value: '0.12345678901234567891' }]);
});
