import { hasServer, type ServerKind, serverKinds, serverUrl, urlVariable } from './address';
import { type RunningServer, startContainer } from './compose';
import { succeeds } from './program';
import { canStartServers, ensureRoot } from './root';
import { startServer } from './server';

export interface SharedServers {
  /** Each server that could not be had, with the reason. */
  readonly skipped: ReadonlyMap<ServerKind, string>;
  stop(): Promise<void>;
}

const REQUIRED_IN_CI: readonly ServerKind[] = ['postgres', 'timescale', 'mariadb'];
/** SQL Server and Oracle take gigabytes and come under their vendors' licences, so they start only by name. */
const STARTED_BY_DEFAULT: readonly ServerKind[] = [...REQUIRED_IN_CI, 'mysql'];

/** The servers that ROWLINE_TEST_START asks for by name, if it is set. */
function namedKinds(): readonly ServerKind[] | undefined {
  const text = process.env.ROWLINE_TEST_START;
  if (!text) return undefined;
  if (text === 'none') return [];
  if (text === 'all') return serverKinds;
  return text.split(',').map((name) => {
    const kind = serverKinds.find((known) => known === name.trim());
    if (kind) return kind;
    throw new Error(`ROWLINE_TEST_START has "${name}"; give all, none, or some of ${serverKinds.join(',')}`);
  });
}

/**
 * Starts the servers that the environment does not name, and puts their URLs in `process.env`. It uses
 * `composeFile` where a Docker engine runs, and otherwise the Debian root. It fails if a server is missing that
 * ROWLINE_TEST_START names or, with CI=true, if PostgreSQL, TimescaleDB or MariaDB is.
 */
export async function startSharedServers({
  composeFile,
}: {
  composeFile?: string;
} = {}): Promise<SharedServers> {
  const named = namedKinds();
  const skipped = new Map<ServerKind, string>();
  const running: RunningServer[] = [];
  let engine: Promise<boolean> | undefined;

  async function start(kind: ServerKind): Promise<RunningServer> {
    if (!(named ?? STARTED_BY_DEFAULT).includes(kind)) {
      throw new Error(`set ${urlVariable(kind)}, or name it in ROWLINE_TEST_START`);
    }
    if (composeFile) {
      engine ??= succeeds('docker', 'info');
      if (await engine) return startContainer(composeFile, kind);
    }
    if (kind === 'sqlserver' || kind === 'oracle') throw new Error('it needs a Docker engine');
    return startServer(kind, { settings: { max_connections: 300 } });
  }

  async function stop(): Promise<void> {
    for (const { kind } of running) delete process.env[urlVariable(kind)];
    await Promise.all(running.splice(0).map((server) => server.stop()));
  }

  // Tests that start a private server must not spend their own time limit on making the root.
  const root = canStartServers() ? ensureRoot().catch((error: Error) => error) : undefined;
  const missing = serverKinds.filter((kind) => !hasServer(kind));
  const outcomes = await Promise.all(missing.map((kind) => start(kind).catch((error: Error) => error)));
  for (const [index, kind] of missing.entries()) {
    const outcome = outcomes[index] as RunningServer | Error;
    if (outcome instanceof Error) skipped.set(kind, outcome.message);
    else running.push(outcome);
  }
  for (const server of running) process.env[urlVariable(server.kind)] = serverUrl(server);

  const required = [...(named ?? []), ...(process.env.CI === 'true' ? REQUIRED_IN_CI : [])];
  const failures = [...skipped].filter(([kind]) => required.includes(kind));
  const rootFailure = await root;
  if (failures.length === 0 && !rootFailure) return { skipped, stop };
  await stop();
  throw (
    rootFailure ??
    new Error(failures.map(([kind, reason]) => `The ${kind} server is required: ${reason}`).join('\n'))
  );
}
