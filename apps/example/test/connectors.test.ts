import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { defineSink, defineSource } from '@rowline/core';
import { pipe } from '@rowline/runner';
import { describeSink, describeSource } from '@rowline/testkit';
import { expect, onTestFinished, test } from 'vitest';
import gitLog from '../src/connectors/git-log';
import webhook from '../src/connectors/webhook';

function newRepository() {
  const repository = mkdtempSync(join(tmpdir(), 'rowline-git-'));
  onTestFinished(() => rmSync(repository, { recursive: true }));
  const identity = ['-c', 'user.name=Ada', '-c', 'user.email=ada@example.com', '-c', 'commit.gpgsign=false'];
  const git = (args, input = '') => execFileSync('git', ['-C', repository, ...identity, ...args], { input });
  git(['init', '--quiet', '--initial-branch=main']);
  git(['commit', '--quiet', '--allow-empty', '--message=0']);
  const add = (subjects, branch = 'main') => {
    const commits = subjects.map((subject, index) => {
      const parent = index === 0 ? `from refs/heads/${branch}^0\n` : '';
      return `commit refs/heads/${branch}\ncommitter Ada <ada@example.com> 1790000000 +0200\ndata <<END\n${subject}\nEND\n${parent}`;
    });
    git(['fast-import', '--quiet'], commits.join(''));
  };
  return { repository, git, add };
}

/** A server that keeps what is posted to it, after answering with each of `statuses`. */
async function newWebhook(statuses = []) {
  const bodies = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    response.statusCode = statuses.shift() ?? 200;
    if (response.statusCode === 200) bodies.push(body);
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}/`, bodies };
}

describeSource({
  name: 'git-log',
  idOf: ({ subject }) => Number(subject),
  // A branch always has a commit, so the first id takes the place of the repository's first.
  allowsEmpty: false,
  create([first, ...others]) {
    const { repository, git, add } = newRepository();
    git(['commit', '--quiet', '--allow-empty', '--amend', `--message=${first}`]);
    add(others);
    return { source: () => gitLog({ repository, follow: true }), add };
  },
});

describeSink({
  name: 'webhook',
  async create() {
    const { url, bodies } = await newWebhook();
    return { sink: () => webhook({ url }), read: () => bodies.flatMap((body) => JSON.parse(body)) };
  },
});

test('git-log finds the commits that a merge brings in, and refuses a history that was rewritten', async () => {
  const { repository, git, add } = newRepository();
  const subjects = [];
  const sink = defineSink({
    write: ({ records }) => subjects.push(...records.map(({ subject }) => subject)),
  });
  const run = () => pipe(gitLog({ repository }), sink(), { stateDir: join(repository, 'state') });
  git(['branch', 'side']);
  add(['on the side'], 'side');
  add(['on main']);
  await run();
  git(['merge', '--quiet', '--message=merged', 'side']);
  await run();
  expect(subjects).toEqual(['0', 'on main', 'on the side', 'merged']);
  git(['reset', '--quiet', '--hard', 'HEAD~']);
  await expect(run()).rejects.toThrow('its history was rewritten');
});

test('webhook waits out a busy server, keeps every digit, and stops at a refusal', async () => {
  const source = defineSource({ read: () => [{ records: [{ id: 9007199254740993n }] }] });
  const quickly = { timing: { firstRetryMs: 1 }, log: { debug() {}, info() {}, warn() {}, error() {} } };
  const busy = await newWebhook([503, 429]);
  await pipe(source(), webhook({ url: busy.url }), quickly);
  expect(busy.bodies).toEqual(['[{"id":9007199254740993}]']);
  await expect(pipe(source(), webhook({ url: (await newWebhook([403])).url }), quickly)).rejects.toThrow(
    '403',
  );
});

test.for(['git-log', 'webhook'])('the guide shows %s as it is', (name) => {
  const read = (path) => readFileSync(new URL(path, import.meta.url), 'utf8');
  expect(read('../../../docs/guides/write-a-connector.md')).toContain(read(`../src/connectors/${name}.ts`));
});
