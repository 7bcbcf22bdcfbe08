import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

export const REPOSITORY = fileURLToPath(new URL('../..', import.meta.url));
export const PACKAGES = readdirSync(join(REPOSITORY, 'packages'));

export const readJson = (...path: string[]) => JSON.parse(readFileSync(join(...path), 'utf8'));
export const manifestOf = (name: string) => readJson(REPOSITORY, 'packages', name, 'package.json');

// pnpm's shims set NODE_PATH, through which a project would find the workspace's modules.
const { NODE_PATH: _, ...userEnvironment } = process.env;

/** Runs a program, and gives its output. A failure's message holds the output too. */
export async function run(cwd: string, [program, ...args]: string[], { input = '', env = {} } = {}) {
  const running = promisify(execFile)(program, args, { cwd, env: { ...userEnvironment, ...env } });
  running.child.stdin.on('error', () => {}).end(input);
  const { stdout } = await running.catch((error) => {
    throw Object.assign(error, { message: `${error.message}${error.stdout}` });
  });
  return stdout;
}

/** A package and the Rowline packages that it needs. */
function withDependencies(name: string): string[] {
  const direct = Object.keys(manifestOf(name).dependencies).filter((each) => each.startsWith('@rowline/'));
  return [...new Set([name, ...direct.flatMap((each) => withDependencies(each.slice('@rowline/'.length)))])];
}

export const tarballOf = (folder: string, name: string) =>
  join(folder, `rowline-${name}-${manifestOf(name).version}.tgz`);

/** An empty project with the files of `fixtures/<name>`, into which npm has installed one package. */
export async function installProject(folder: string, name: string, extra: string[] = []) {
  const project = join(folder, name);
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{}');
  cpSync(join(import.meta.dirname, 'fixtures', name), project, { recursive: true });
  await npmInstall(project, [...withDependencies(name).map((each) => tarballOf(folder, each)), ...extra]);
  return project;
}

export const npmInstall = (project: string, specs: string[]) =>
  run(project, ['npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', ...specs]);

export const installedIn = (project: string) =>
  Object.keys(readJson(project, 'package-lock.json').packages).flatMap((path) =>
    path ? path.split('node_modules/').slice(-1) : [],
  );

/** Runs a script, and gives its output and the path of every module that it loaded, ESM or CommonJS. */
export async function runTraced(project: string, script: string, options: object) {
  const coverage = join(project, `coverage-${script}`);
  const stdout = await run(project, [process.execPath, script, JSON.stringify(options)], {
    env: { NODE_V8_COVERAGE: coverage },
  });
  const scripts = readdirSync(coverage).flatMap((file) => readJson(coverage, file).result);
  return { stdout, loaded: scripts.map(({ url }) => url).filter((url) => url.includes('/node_modules/')) };
}
