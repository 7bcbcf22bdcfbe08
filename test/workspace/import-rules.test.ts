import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';

const biome = createRequire(import.meta.url).resolve('@biomejs/biome/bin/biome');

/** Lints these files of `packages` with the workspace's rules. */
function lint(files: Record<string, string>) {
  const folder = mkdtempSync(join(tmpdir(), 'rowline-lint-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  copyFileSync(new URL('../../biome.json', import.meta.url), join(folder, 'biome.json'));
  for (const [file, text] of Object.entries(files)) {
    const path = join(folder, 'packages', file);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
  const args = [biome, 'lint', '--vcs-enabled=false', 'packages'];
  return spawnSync(process.execPath, args, { cwd: folder, encoding: 'utf8' });
}

it.each([
  ['core/src/a.ts', '@rowline/sql', false],
  ['runner/src/a.ts', '@rowline/core', true],
  ['runner/src/a.ts', '@rowline/sql', false],
  ['runner/src/a.ts', '../../sql/src/index', false],
  ['timescaledbsink/src/a.ts', '@rowline/jdbcsink', true],
  ['timescaledbsink/src/a.ts', '@rowline/runner', false],
  ['files/src/a.ts', '@rowline/formats', true],
  ['formats/src/a.ts', '@rowline/files', false],
  ['jdbcsink/src/a.ts', 'pg', false],
  ['cli/src/a.ts', '@rowline/testkit/servers', false],
  ['sql/src/session.ts', './dialects/postgres/index', false],
  ['sql/src/query/a.ts', '../dialects/postgres/index', false],
  ['sql/src/registry.ts', './dialects/postgres/index', true],
  ['sql/src/dialects/postgres/a.ts', 'pg', true],
  ['sql/src/dialects/postgres/a.ts', '@rowline/jdbcsink', false],
])('%s may import %s: %s', (file, module, allowed) => {
  const { status, stderr } = lint({ [file]: `export const loaded = await import('${module}');\n` });
  expect([status, stderr.includes('noRestrictedImports')]).toEqual(allowed ? [0, false] : [1, true]);
});

it('refuses a circle of imports, even of types', () => {
  const { status, stderr } = lint({
    'core/src/a.ts': "import type { B } from './b';\nexport type A = B[];\n",
    'core/src/b.ts': "import type { A } from './a';\nexport type B = { a: A };\n",
  });
  expect([status, stderr.includes('noImportCycles')]).toEqual([1, true]);
});
