import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { manifestOf, REPOSITORY, run } from './project';

const NOT_IN_A_CLONE = ['.git', '.turbo', 'dist', 'node_modules'];

/** The rest of the page's shell example that starts by cloning to `target`. */
function stepsAfterCloning(page: string, target: string) {
  const text = readFileSync(join(REPOSITORY, page), 'utf8');
  const [, after = 'false'] = text.split(`git clone REPOSITORY ${target}`);
  return after.split('```')[0].replace(/^ && /, '');
}

describe('the ways to install from a clone', { timeout: 300_000 }, () => {
  const folder = mkdtempSync(join(tmpdir(), 'rowline-install-'));
  const [clone, prefix, project] = ['rowline', 'global', 'project'].map((name) => join(folder, name));
  // pnpm turns the install off for the scripts that it runs, and this test is one.
  const env = {
    npm_config_prefix: prefix,
    npm_config_yes: 'true',
    npm_config_verify_deps_before_run: undefined,
    pnpm_config_verify_deps_before_run: undefined,
  };

  beforeAll(async () => {
    cpSync(REPOSITORY, clone, {
      recursive: true,
      filter: (path) => !NOT_IN_A_CLONE.includes(basename(path)),
    });
    mkdirSync(project);
    writeFileSync(join(project, 'package.json'), '{}');
    await run(folder, ['sh', '-ec', stepsAfterCloning('README.md', 'rowline')], { env });
    await run(project, ['sh', '-ec', stepsAfterCloning('docs/installing.md', '../rowline')], { env });
    rmSync(clone, { recursive: true });
  }, 300_000);
  afterAll(() => rmSync(folder, { recursive: true, force: true }), 60_000);

  test('leave a rowline command that outlives the clone', async () => {
    expect(stepsAfterCloning('docs/installing.md', 'rowline')).toBe(
      stepsAfterCloning('README.md', 'rowline'),
    );
    const version = await run(folder, [join(prefix, 'bin/rowline'), '--version']);
    expect(version.trim()).toBe(manifestOf('cli').version);
  });

  test('leave a connector in the project that outlives the clone', async () => {
    const script = "require('pg'); console.log(typeof require('@rowline/jdbcsink').jdbcSink)";
    expect(await run(project, [process.execPath, '-e', script])).toBe('function\n');
  });
});
