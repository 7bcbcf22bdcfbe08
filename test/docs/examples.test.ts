import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { hasServer } from '@rowline/testkit/servers';
import ts from 'typescript';
import { describe, expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { loadDag } from '../../packages/cli/src/dag/load';
import { type Block, blocksOf, commentExamples, PAGES, REPOSITORY } from './pages';
import { needsOtherServer, withSampleDatabases } from './sample-databases';

const blocks = PAGES.flatMap(blocksOf);
const programs = blocks.filter(({ language }) => language === 'ts' || language === 'js');
const yaml = blocks.filter(({ language }) => language === 'yaml');
const dags = yaml.filter(({ code }) => /^dag:/m.test(code));

const titled = (list: Block[]) => list.map((block) => [block.place, block] as const);
const runnable = (list: Block[]) =>
  titled(list.filter((block) => !block.checkOnly && !needsOtherServer(block)));

/** A value for each variable that has no default. */
const variablesOf = ({ code }: Block) =>
  Object.fromEntries([...code.matchAll(/\$\{(\w+)\}/g)].map(([, name]) => [name, 'example']));

/** The libraries that examples import, each with a package that has it installed. */
const LIBRARIES = { kysely: 'sql', mysql2: 'testkit', pg: 'testkit', zod: 'core' };

/** A folder with the built packages installed. */
function project(block: Block, files: Record<string, string>): string {
  const folder = mkdtempSync(join(tmpdir(), 'rowline-docs-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(join(REPOSITORY, 'packages'), join(folder, 'node_modules/@rowline'));
  for (const [name, user] of Object.entries(LIBRARIES)) {
    symlinkSync(join(REPOSITORY, 'packages', user, 'node_modules', name), join(folder, 'node_modules', name));
  }
  symlinkSync(join(REPOSITORY, 'apps'), join(folder, 'apps'));
  for (const [name, text] of Object.entries({ ...block.files, ...files })) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

async function expectToRun(block: Block, files: Record<string, string>, args: string[]) {
  const env = { ...process.env, ...variablesOf(block) };
  const running = promisify(execFile)(process.execPath, args, {
    cwd: project(block, files),
    env,
    timeout: 50_000,
    killSignal: 'SIGKILL',
  });
  running.child.stdin.on('error', () => {}).end(block.stdin ?? '');
  expect((await running).stdout).toContain(block.prints ?? '');
}

test('the manual has examples of both kinds to run, and the source has some to compile', () => {
  expect(runnable(programs).length).toBeGreaterThan(5);
  expect(runnable(dags).length).toBeGreaterThan(5);
  expect(commentExamples().length).toBeGreaterThan(5);
});

test('the TypeScript examples of the manual and of comments type-check against the built packages', {
  timeout: 180_000,
}, () => {
  const typed = [...programs.filter(({ language }) => language === 'ts'), ...commentExamples()];
  const files = Object.fromEntries(
    typed.map(({ place, code }) => [`${place.replaceAll(/\W/g, '_')}.mts`, code]),
  );
  const folder = project(typed[0], Object.assign({}, ...typed.map((block) => block.files), files));
  const options = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    module: ts.ModuleKind.ESNext,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    target: ts.ScriptTarget.ES2022,
    types: ['node'],
    typeRoots: [join(REPOSITORY, 'node_modules/@types')],
  };
  const paths = Object.keys(files).map((name) => join(folder, name));
  const diagnostics = ts.getPreEmitDiagnostics(ts.createProgram(paths, options));
  expect(ts.formatDiagnostics(diagnostics, ts.createCompilerHost(options))).toBe('');
});

test.for(titled(yaml))('the YAML at %s is valid', async ([, block]) => {
  expect(parse(block.code)).toBeTypeOf('object');
  if (!dags.includes(block)) return;
  const file = join(project(block, { 'dag.yaml': block.code }), 'dag.yaml');
  await loadDag(file, { environment: variablesOf(block) });
});

describe.skipIf(!hasServer('timescale') || !hasServer('mariadb'))('on real servers', () => {
  test.for(runnable(programs))('the program at %s runs', async ([, block]) => {
    const compilerOptions = { module: ts.ModuleKind.Preserve, target: ts.ScriptTarget.ES2022 };
    const { outputText } = ts.transpileModule(await withSampleDatabases(block), { compilerOptions });
    const file = /\brequire\(/.test(block.code) ? 'example.cjs' : 'example.mjs';
    await expectToRun(block, { [file]: outputText }, [file]);
  });

  test.for(runnable(dags))('the DAG at %s runs', async ([, block]) => {
    const rowline = join(REPOSITORY, 'packages/cli/bin/rowline.js');
    const files = { 'dag.yaml': await withSampleDatabases(block) };
    await expectToRun(block, files, [rowline, 'run', 'dag.yaml', '--once']);
  });
});
