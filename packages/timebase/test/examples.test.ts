import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, it, onTestFinished } from 'vitest';
import { startTimebase } from './support/server';

const pathOf = (name) => fileURLToPath(new URL(name, import.meta.url));

/** The first block of a page, pointed at a replay server. It needs the built packages. */
async function example(page, language) {
  const server = await startTimebase();
  onTestFinished(server.close);
  server.addRecorded('objects', 'trades');
  const block = readFileSync(pathOf(page), 'utf8').split(`\`\`\`${language}\n`)[1].split('```')[0];
  expect(block).toContain('http://localhost:8011');
  return block.replace('http://localhost:8011', server.url);
}

const node = (args, cwd) => promisify(execFile)(process.execPath, args, { cwd });

it("runs the README's program", async () => {
  const { stdout } = await node(
    ['--input-type=module', '-e', await example('../README.md', 'ts')],
    pathOf('..'),
  );
  expect(stdout).toContain('1700000000000000000n SYM demo.Order');
  expect(stdout).toContain("payment_amount: '1000000.01'");
});

it("runs the manual's DAG", async () => {
  const folder = mkdtempSync(join(tmpdir(), 'rowline-timebase-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'dag.yaml'), await example('../../../docs/timebase.md', 'yaml'));
  const { stdout } = await node([pathOf('../../cli/bin/rowline.js'), 'run', 'dag.yaml'], folder);
  const records = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(records).toHaveLength(5);
  expect(records[0]).toMatchObject({
    eventtime: '2023-11-14T22:13:20Z',
    buyer_name: 'Ann',
    payment_amount: 19.99,
  });
});
