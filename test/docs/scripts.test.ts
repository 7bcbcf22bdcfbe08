import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { canStartServers, createTestDatabase, hasServer, startLoggingServer } from '@rowline/testkit/servers';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { type Block, blocksOf, PAGES, REPOSITORY } from './pages';
import { withDatabases } from './sample-databases';

const scripts = PAGES.flatMap((page) => {
  const blocks = blocksOf(page).filter(({ language, checkOnly }) => language === 'sh' && !checkOnly);
  const first = blocks.findIndex(({ script }) => script);
  return first < 0 ? [] : [[page, blocks.slice(first)] as const];
});

// A command that follows its source would never end, so here it stops once it has caught up.
const ROWLINE = `rowline() { case "$*" in *--follow*) set -- "$@" --once;; esac; "$NODE" "$ROWLINE" "$@"; }`;

/** The first block may set variables for the rest. Each of those stops at its first failure. */
function scriptOf([first, ...rest]: readonly Block[]): string {
  const steps = rest.map(({ code }) => `(set -e\n${code})\necho "@@ $?"`);
  return [ROWLINE, 'exec 2>&1 </dev/null', `set -e\n${first.code}set +e\necho "@@ 0"`, ...steps].join('\n');
}

test('the tutorial is among the pages whose shell examples run', () => {
  expect(scripts.map(([page]) => page)).toContain('docs/tutorial.md');
});

describe.skipIf(!canStartServers() || !hasServer('mariadb'))('on empty databases', () => {
  let postgres;
  beforeAll(async () => {
    postgres = await startLoggingServer('postgres');
    return () => postgres.stop();
  });

  test.for(scripts)('the shell examples of %s run in order', { timeout: 120_000 }, async ([, blocks]) => {
    const script = await withDatabases(scriptOf(blocks), async (family, name) => {
      const db = await createTestDatabase(family === 'postgres' ? postgres : family);
      if (family !== 'postgres') onTestFinished(() => db.drop());
      if (blocks[0].sql?.[name]) await db.query(blocks[0].sql[name]);
      return db;
    });
    const cwd = mkdtempSync(join(tmpdir(), 'rowline-docs-'));
    onTestFinished(() => rmSync(cwd, { recursive: true }));
    const command = { NODE: process.execPath, ROWLINE: join(REPOSITORY, 'packages/cli/bin/rowline.js') };
    const env = { ...process.env, ...command, ROWLINE_LOG_FORMAT: 'text' };
    const { stdout } = await promisify(execFile)('sh', ['-c', script], { cwd, env, timeout: 110_000 }).catch(
      (failure) => failure,
    );
    const outcomes = [...stdout.matchAll(/(.*?)^@@ (\d+)\n/gms)];
    expect(outcomes, stdout).toHaveLength(blocks.length);
    for (const [index, { place, prints = '', exits = 0 }] of blocks.entries()) {
      const [, output, code] = outcomes[index];
      expect.soft(Number(code), `${place}\n${output}`).toBe(exits);
      expect.soft(output, place).toContain(prints);
    }
  });
});
