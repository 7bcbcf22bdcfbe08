import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createTestDatabase, hasServer } from '@rowline/testkit/servers';
import { expect, onTestFinished, test } from 'vitest';
import { workspace } from './support/command';

const core = fileURLToPath(new URL('../../core', import.meta.url));

/** A project that has its own copies of core and Zod, apart from those in the command's bundle. */
function project(files) {
  const folder = workspace(files);
  mkdirSync(join(folder.dir, 'node_modules/@rowline'), { recursive: true });
  symlinkSync(core, join(folder.dir, 'node_modules/@rowline/core'));
  symlinkSync(join(core, 'node_modules/zod'), join(folder.dir, 'node_modules/zod'));
  return folder;
}

const dagOf = (commandName, config = {}, sink = { commandName: 'stdout' }) => ({
  dag: [
    { id: 'in', commandName, config, outputs: ['out'] },
    { id: 'out', ...sink },
  ],
});

const ECHO = `import { defineSource } from '@rowline/core';
  export default defineSource({ async *read({ options }) { yield { records: [options] }; } });`;

const COUNTER = `import { defineSource } from '@rowline/core';
  import { z } from 'zod';
  export default defineSource({
    options: z.object({ last: z.int(), label: z.string().default('none') }),
    identity: () => ({}),
    check({ options }) { if (options.last < 0) throw new Error('nothing to count'); },
    async *read({ options: { last, label }, position = 0 }) {
      for (let n = position + 1; n <= last; n++) {
        yield { records: [{ n, label }], position: n };
        if (n === Number(process.env.HANG_AT)) await new Promise((done) => setTimeout(done, 60_000));
      }
    },
  });`;

test.for([
  ['a module beside the DAG file', './echo.mjs', { 'jobs/echo.mjs': ECHO }],
  [
    'a package that offers itself only to import',
    'echo',
    {
      'node_modules/echo/package.json': { type: 'module', exports: { import: './main.js' } },
      'node_modules/echo/main.js': ECHO,
    },
  ],
  [
    'a package that was compiled to CommonJS',
    'echo',
    {
      'node_modules/echo/index.js': `Object.defineProperty(exports, '__esModule', { value: true });
        exports.default = require('@rowline/core').defineSource({ read: ({ options }) => [{ records: [options] }] });`,
    },
  ],
])('runs %s, with whatever options it is given', async ([, name, files]) => {
  const jobContext = { otherProperties: { api: { username: 'ada' } } };
  const dag = { jobContext, ...dagOf(name, { size: 2, credentialId: 'api' }) };
  const { records, errors } = await project({ ...files, 'jobs/dag.yaml': dag }).run(['run', 'jobs/dag.yaml']);
  expect([errors, records]).toEqual([[], [{ size: 2, credentials: { username: 'ada' } }]]);
});

test('check reports the faults of modules, of their options and of their own checks, each on its line', async () => {
  const dag = `dag:
  - { id: a, commandName: ./missing.mjs, outputs: out }
  - { id: b, commandName: ./plain.mjs, outputs: out }
  - { id: c, commandName: counter.mjs, outputs: out }
  - { id: d, commandName: ./counter.mjs, config: { last: many, lable: x }, outputs: out }
  - { id: e, commandName: ./counter.mjs, config: { last: -1, label: 007 }, outputs: out }
  - { id: out, commandName: stdout }`;
  const files = { 'dag.yaml': dag, 'counter.mjs': COUNTER, 'plain.mjs': 'export default {};' };
  const { stdout } = await project(files).run(['check', 'dag.yaml']);
  expect(stdout.split('\n')).toEqual([
    expect.stringMatching(
      /^dag.yaml:2: error: node "a": cannot load ".\/missing.mjs": Cannot find module '.*missing.mjs'$/,
    ),
    expect.stringMatching(/^dag.yaml:3: .* must be the result of defineSource or defineSink$/),
    expect.stringMatching(/^dag.yaml:4: .* the path of a module starts with ".\/"$/),
    expect.stringMatching(/^dag.yaml:5: .* last: .*expected number/),
    'dag.yaml:5: error: node "d": unknown option "lable" (did you mean "label"?)',
    'dag.yaml:6: error: node "e": source: nothing to count',
    'dag.yaml: 6 errors, 0 warnings',
    '',
  ]);
});

test.skipIf(!hasServer('postgres'))(
  'a source with positions resumes exactly once after it is killed',
  async () => {
    const db = await createTestDatabase('postgres');
    onTestFinished(() => db.drop());
    await db.query('CREATE TABLE numbers (n int, label text)');
    const sink = {
      commandName: 'jdbcsink',
      config: { jdbcUrl: db.jdbcUrl, credentialId: 'db', tableName: 'numbers', batchSize: 50 },
    };
    const dag = {
      jobContext: { otherProperties: { db: db.credentials } },
      ...dagOf('./counter.mjs', { last: 6000 }, sink),
    };
    const folder = project({ 'counter.mjs': COUNTER, 'dag.yaml': dag });
    const counts = async () =>
      (await db.rows('SELECT count(*), count(DISTINCT n) AS different FROM numbers'))[0].map(Number);

    const first = folder.start(['run', 'dag.yaml'], { env: { HANG_AT: '5000' } });
    await first.until(async () => (await counts())[0] > 0);
    await first.stop('SIGKILL');
    expect((await folder.run(['run', 'dag.yaml'])).code).toBe(0);
    expect(await counts()).toEqual([6000, 6000]);
  },
);

test('a sink of its own gets records, and what it rejects becomes a dead letter', async () => {
  const picky = `import { defineSink } from '@rowline/core';
    export default defineSink({
      write({ records, reject }) {
        for (const record of records) record.n === 2 ? reject(record, 'not two') : process.stdout.write(record.n + " ");
      },
    });`;
  const dag = dagOf('./counter.mjs', { last: 3 }, { commandName: './picky.mjs' });
  const folder = project({ 'counter.mjs': COUNTER, 'picky.mjs': picky, 'dag.yaml': dag });
  expect((await folder.run(['run', 'dag.yaml'])).stdout).toBe('1 3 ');
  expect(readFileSync(join(folder.dir, '.rowline/dead-letters.jsonl'), 'utf8')).toContain('not two');
  await folder.run(['state', 'set', 'dag.yaml', '2']);
  expect((await folder.run(['run', 'dag.yaml'])).stdout).toBe('3 ');
});

test('digits that a number would change reach an option of no declared type as they were typed', async () => {
  const dag = `dag:
  - { id: in, commandName: ./echo.mjs, config: { a: 7, b: 007, c: 9007199254740993, d: 0.10 }, outputs: out }
  - { id: out, commandName: stdout }`;
  const { records } = await project({ 'echo.mjs': ECHO, 'dag.yaml': dag }).run(['run', 'dag.yaml']);
  expect(records).toEqual([{ a: 7, b: '007', c: '9007199254740993', d: '0.10' }]);
});
