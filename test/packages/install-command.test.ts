import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { manifestOf, REPOSITORY, run } from './project';

const NOT_IN_A_CLONE = ['.git', '.turbo', 'dist', 'node_modules'];
const stepsAfterCloning = (page: string) =>
  /^git clone REPOSITORY rowline && (.*)$/m.exec(readFileSync(join(REPOSITORY, page), 'utf8'))?.[1];

test("the README's install command leaves a rowline that outlives the clone", {
  timeout: 300_000,
}, async () => {
  const steps = stepsAfterCloning('README.md');
  expect(stepsAfterCloning('docs/installing.md')).toBe(steps);
  const folder = mkdtempSync(join(tmpdir(), 'rowline-install-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const [clone, prefix] = [join(folder, 'rowline'), join(folder, 'global')];
  cpSync(REPOSITORY, clone, { recursive: true, filter: (path) => !NOT_IN_A_CLONE.includes(basename(path)) });

  await run(folder, ['sh', '-c', steps], {
    // pnpm turns the install off for the scripts that it runs, and this test is one.
    env: {
      npm_config_prefix: prefix,
      npm_config_yes: 'true',
      npm_config_verify_deps_before_run: undefined,
      pnpm_config_verify_deps_before_run: undefined,
    },
  });
  rmSync(clone, { recursive: true });
  expect((await run(folder, [join(prefix, 'bin/rowline'), '--version'])).trim()).toBe(
    manifestOf('cli').version,
  );
});
