import { copyFileSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createTestDatabase, hasServer, type TestDatabase } from '@rowline/testkit/servers';
import { build } from 'esbuild';
import { publint } from 'publint';
import { formatMessage } from 'publint/utils';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import {
  installedIn,
  installProject,
  manifestOf,
  npmInstall,
  PACKAGES,
  REPOSITORY,
  readJson,
  run,
  runTraced,
  tarballOf,
} from './project';

const SLOW = { timeout: 300_000 };
const tool = (name: string) => join(REPOSITORY, 'node_modules/.bin', name);
/** At the version that the workspace tests with. */
const pinned = (name: string) =>
  `${name}@${readJson(REPOSITORY, 'node_modules', name, 'package.json').version}`;

/** pg and mysql2 are CommonJS, so an ES bundle of either needs a `require` for Node's own modules. */
const BUNDLE_FLAGS = {
  'job.cjs': { format: 'cjs' },
  'job.mjs': {
    format: 'esm',
    banner: {
      js: "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);",
    },
  },
};

let folder: string;
beforeAll(async () => {
  folder = mkdtempSync(join(tmpdir(), 'rowline-packages-'));
  const pnpm = process.env.npm_config_user_agent?.startsWith('pnpm/')
    ? ['pnpm']
    : ['npx', '--yes', readJson(REPOSITORY, 'package.json').packageManager];
  await run(REPOSITORY, [...pnpm, '--filter', './packages/*', 'pack', '--pack-destination', folder]);
  return () => rmSync(folder, { recursive: true, force: true });
}, SLOW.timeout);

describe.for(PACKAGES)('the tarball of %s', SLOW, (name) => {
  test('has its licence and README, and no source or tests', async () => {
    const files = (await run(folder, ['tar', '-tzf', tarballOf(folder, name)])).split('\n');
    expect(files).toEqual(expect.arrayContaining(['package/LICENSE', 'package/README.md']));
    expect(files.filter((file) => /^package\/(src|test)\//.test(file))).toEqual([]);
  });

  test('passes publint', async () => {
    const tarball = new Uint8Array(readFileSync(tarballOf(folder, name))).buffer;
    const { messages, pkg } = await publint({ pack: { tarball }, level: 'warning' });
    expect(messages.map((message) => formatMessage(message, pkg))).toEqual([]);
  });
});

const libraries = PACKAGES.filter((name) => manifestOf(name).exports['.']);

test.concurrent.for(libraries)('%s has the right types for each way of importing it', SLOW, async (name) => {
  const profile = manifestOf(name).exports['.'].require ? 'strict' : 'esm-only';
  await run(folder, [tool('attw'), tarballOf(folder, name), '--profile', profile, '--no-definitely-typed']);
});

describe.skipIf(!hasServer('timescale') || !hasServer('mariadb'))('installed with npm', SLOW, () => {
  let pg: TestDatabase;
  let maria: TestDatabase;
  beforeAll(async () => {
    [pg, maria] = await Promise.all([createTestDatabase('timescale'), createTestDatabase('mariadb')]);
    const orders = 'CREATE TABLE orders (id bigint PRIMARY KEY, total decimal(8, 2))';
    await maria.query(orders);
    await pg.query(`${orders}; INSERT INTO orders VALUES (9007199254740993, 19.9);
      CREATE TABLE readings (ts timestamptz NOT NULL, device text)`);
  });
  afterAll(() => Promise.all([pg?.drop(), maria?.drop()]));

  const connection = ({ jdbcUrl, credentials }: TestDatabase) => ({ jdbcUrl, credentials });
  const SHARED = ['@rowline/core', '@rowline/sql', 'import-meta-resolve', 'kysely', 'lossless-json', 'zod'];

  /** Type-checks the project's job as ESM and as CommonJS, and compiles it to `job.mjs` and `job.cjs`. */
  async function compileJob(project: string) {
    for (const file of ['job.mts', 'job.cts']) copyFileSync(join(project, 'job.ts'), join(project, file));
    const nodeTypes = ['--types', 'node', '--typeRoots', join(REPOSITORY, 'node_modules/@types')];
    const options = ['--strict', '--module', 'node16', '--target', 'es2022', ...nodeTypes];
    await run(project, [tool('tsc'), ...options, 'job.mts', 'job.cts']);
  }

  async function expectJobRuns(project: string, db: TestDatabase, output: string, unused: RegExp) {
    for (const [script, entry] of Object.entries({ 'job.mjs': 'index.js', 'job.cjs': 'index.cjs' })) {
      const { stdout, loaded } = await runTraced(project, script, connection(db));
      expect(stdout).toBe(output);
      expect(loaded).toContainEqual(expect.stringContaining(`/@rowline/sql/dist/${entry}`));
      expect(loaded.filter((url) => unused.test(url))).toEqual([]);
    }
  }

  /** Bundles the compiled jobs, and runs the bundles in a folder that has nothing installed. */
  async function expectBundlesRun(project: string, db: TestDatabase, output: string) {
    const bare = mkdtempSync(join(folder, 'bundles-'));
    for (const [script, flags] of Object.entries(BUNDLE_FLAGS)) {
      const outfile = join(bare, script);
      const { warnings } = await build({
        ...flags,
        entryPoints: [join(project, script)],
        outfile,
        bundle: true,
        platform: 'node',
      });
      expect(warnings).toEqual([]);
      expect(await run(bare, [process.execPath, outfile, JSON.stringify(connection(db))])).toBe(output);
    }
  }

  test.concurrent('jdbcsource asks for its driver, and then reads PostgreSQL, also from a bundle', async () => {
    const project = await installProject(folder, 'jdbcsource');
    expect(installedIn(project).sort()).toEqual([...SHARED, '@rowline/jdbcsource'].sort());
    await compileJob(project);
    const drivers = {
      pg: pg.jdbcUrl,
      mysql2: maria.jdbcUrl,
      mssql: `jdbc:sqlserver://${pg.host}:${pg.port}`,
      oracledb: `jdbc:oracle:thin:@${pg.host}:${pg.port}/service`,
      '@electric-sql/pglite': 'jdbc:pglite:',
    };
    for (const [driver, jdbcUrl] of Object.entries(drivers)) {
      for (const script of ['job.mjs', 'job.cjs']) {
        const options = JSON.stringify({ jdbcUrl, credentials: pg.credentials });
        const output = await run(project, [process.execPath, script, options]);
        expect(output).toMatch(new RegExp(`^DRIVER_MISSING: .*npm install ${driver}\\b.*\n$`));
      }
    }

    for (const script of ['job.mjs', 'job.cjs']) {
      const options = JSON.stringify({ jdbcUrl: 'jdbc:mine:', driverClassName: './dialect.mjs' });
      expect(await run(project, [process.execPath, script, options])).toContain('MINE');
    }

    await npmInstall(project, [pinned('pg')]);
    await expectBundlesRun(project, pg, '9007199254740994n 19.90\n');
    // The second driver is there to show that it is not loaded.
    await npmInstall(project, [pinned('mysql2')]);
    await expectJobRuns(project, pg, '9007199254740994n 19.90\n', /mysql|oracle|sqlserver|pglite/);
  });

  test.concurrent('jdbcsink writes to MariaDB, also from a bundle', async () => {
    const project = await installProject(folder, 'jdbcsink');
    expect(installedIn(project).sort()).toEqual([...SHARED, '@rowline/jdbcsink'].sort());
    await Promise.all([compileJob(project), npmInstall(project, [pinned('mysql2')])]);
    await expectJobRuns(project, maria, '1\n', /postgres|oracle|sqlserver|pglite/);
    await expectBundlesRun(project, maria, '1\n');
    expect(await maria.rows('SELECT * FROM orders')).toEqual([['9007199254740993', '19.90']]);
  });

  test.concurrent('timescaledbsink brings pg, and writes to a hypertable', async () => {
    const project = await installProject(folder, 'timescaledbsink');
    const outsidePg = installedIn(project).filter((name) => !/^(pg|postgres-|split2$|xtend$)/.test(name));
    expect(outsidePg.sort()).toEqual([...SHARED, '@rowline/jdbcsink', '@rowline/timescaledbsink'].sort());
    await compileJob(project);
    await expectJobRuns(project, pg, '1\n', /mysql|oracle|sqlserver|pglite/);
    expect(
      await pg.rows(
        "SELECT extract(epoch FROM ts), tableoid <> 'readings'::regclass AS in_chunk FROM readings",
      ),
    ).toEqual(Array(2).fill(['1790000000.123456', 't']));
  });

  test.concurrent('the command runs a DAG from PostgreSQL to MariaDB', async () => {
    const project = await installProject(folder, 'cli');
    const variables = (prefix: string, { jdbcUrl, credentials }: TestDatabase) => ({
      [`${prefix}_URL`]: jdbcUrl,
      [`${prefix}_USER`]: credentials.username,
      [`${prefix}_PASSWORD`]: credentials.password,
    });
    const env = { ...variables('FROM', pg), ...variables('TO', maria) };
    const output = await run(project, [join(project, 'node_modules/.bin/rowline'), 'run', 'dag.yaml'], {
      env,
    });
    expect(output).toBe('{"id":9007199254740993,"total":19.90}\n');
    expect(await maria.rows('SELECT * FROM copied')).toEqual([['9007199254740993', '19.90']]);
  });
});
