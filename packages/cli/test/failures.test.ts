import { once } from 'node:events';
import { createServer } from 'node:net';
import { hasServer } from '@rowline/testkit/servers';
import { describe, expect, test } from 'vitest';
import { version } from '../package.json';
import { workspace } from './support/command';
import { dagMaker, jsonLines, stdin, stdout, suiteDatabase } from './support/dags';

const RUN = ['run', 'dag.yaml'];

describe('usage', () => {
  test('--version and --help go to stdout', async () => {
    const { run } = workspace();
    expect(await run(['--version'])).toMatchObject({ code: 0, stdout: `${version}\n` });
    expect(await run(['--help'])).toMatchObject({ code: 0, stdout: expect.stringContaining('Exit codes') });
  });

  test.for([
    [[], /Usage: rowline/],
    [['rnu'], /Did you mean run/],
    [[...RUN, '--shard', '4/4'], /count from 0/],
    [[...RUN, '--metrics-port', '1e3'], /0 to 65535/],
    [[...RUN, '--job-id', ''], /must not be empty/],
    [['copy', '--from', '-', '--to', '-', '--too=postgres://a:hunter2@localhost/b'], /unknown option/],
    [['run', 'postgres://a:hunter2@localhost/b'], /cannot read the file/],
  ] as const)('%j exits with 2', async ([args, message]) => {
    const { code, stdout, stderr } = await workspace().run(args);
    expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
    expect(stderr).toMatch(message);
    expect(stderr).not.toContain('hunter2');
  });

  test('a bad DAG gives each problem with its place', async () => {
    const dag = 'dag:\n  - id: a\n    commandName: stdn\n    outputs: [b]\n';
    const { code, logs } = await workspace({ 'dag.yaml': dag }).run(RUN);
    expect(code).toBe(2);
    expect(logs).toMatchObject([
      { level: 'error', file: 'dag.yaml', line: 3, msg: expect.stringMatching(/^dag.yaml:3: .*"stdin"\?/) },
      { level: 'error', file: 'dag.yaml', line: 4 },
    ]);
  });
});

describe("a user's module", () => {
  function runWith(code: string, options = {}) {
    const own = { id: 'own', commandName: 'transform', config: { module: './own.mjs' }, outputs: ['out'] };
    return workspace({ 'dag.yaml': { dag: [stdin('own'), own, stdout] }, 'own.mjs': code }).run(RUN, options);
  }

  test('that throws outside its function gives one message', async () => {
    const result = await runWith(
      "setTimeout(() => Promise.reject(new Error('lost')), 20); export default () => null;",
    );
    expect(result).toMatchObject({ code: 1, errors: ['lost'] });
  });

  test('that never answers is no success', async () => {
    const result = await runWith('export default () => new Promise(() => {});', { input: '{"a":1}' });
    expect(result).toMatchObject({ code: 1, errors: [expect.stringContaining('never settles')] });
  });

  test('logs to stderr', async () => {
    const result = await runWith("export default (row) => { console.log('seen'); return row; };", {
      input: '{"a":1}',
    });
    expect(result).toMatchObject({ stdout: '{"a":1}\n', stderr: expect.stringMatching(/^seen$/m) });
  });
});

describe.for(['postgres', 'mariadb'] as const)('on %s', (kind) => {
  describe.skipIf(!hasServer(kind))('a failure is one message with no password', () => {
    const db = suiteDatabase(kind);
    const dagOf = dagMaker(db);

    async function failure(dag: object, input = jsonLines({ id: 1 })) {
      const { code, errors, stderr } = await workspace({ 'dag.yaml': dag }).run(RUN, { input });
      expect(errors).toHaveLength(1);
      expect(stderr).not.toMatch(/hunter2|\.js:\d+/);
      return `${code} ${errors[0]}`;
    }

    test('a wrong password', async () => {
      const otherProperties = { [kind]: { ...db.credentials, password: 'hunter2' } };
      expect(await failure(dagOf([stdin('t'), db.sink('t')], { otherProperties }))).toMatch(
        /^1 .*(authentication failed|access denied)/i,
      );
    });

    test('a missing table', async () => {
      expect(await failure(dagOf([stdin('absent'), db.sink('absent')]))).toMatch(/^1 .*: .*absent/);
    });

    test('a bad query', async () => {
      const source = db.source('read', { query: 'SELECT nonsense' }, 'out');
      expect(await failure(dagOf([source, stdout]))).toMatch(/^1 .*nonsense/);
    });

    test('a streaming query whose result lacks the watermark column', async () => {
      await db.query('CREATE TABLE unmarked (id int, name text)');
      const config = { query: 'SELECT name FROM unmarked WHERE id > :watermark', watermarkColumn: 'id' };
      expect(await failure(dagOf([db.source('read', config, 'out'), stdout]))).toMatch(/^2 .*"id"/);
    });

    test('a refused row, after what was committed', async () => {
      await db.query('CREATE TABLE positive (id int CHECK (id > 0))');
      const dag = dagOf([stdin('positive'), db.sink('positive', { batchSize: 2 })]);
      const input = jsonLines({ id: 1 }, { id: 2 }, { id: 3 }, { id: -4 });
      expect(await failure(dag, input)).toMatch(/^1 .*2 rows committed: .*line 4/);
      expect(await db.count('positive')).toBe(2);
    });
  });
});

test('a server that is not there is one message, and exit code 1', async () => {
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = listener.address();
  listener.close();
  const to = ['--to', `postgres://me:hunter2@127.0.0.1:${port}/shop`, '--table', 't'];
  const { code, errors, stderr } = await workspace().run(['copy', '--from', '-', ...to], { input: '{}' });
  expect({ code, errors }).toEqual({ code: 1, errors: [expect.stringContaining(`127.0.0.1:${port}`)] });
  expect(stderr).not.toContain('hunter2');
});
