import { existsSync } from 'node:fs';
import { mkdir, mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { type Command, mustRun, type ProgramResult, run } from './program';

export const cacheFolder: string = process.env.ROWLINE_TEST_CACHE ?? '/var/cache/rowline';

/** The Debian 13 system in which servers and their tools run. */
export const rootFolder: string = join(cacheFolder, 'trixie');

const packages = [
  'postgresql-17',
  'postgresql-17-timescaledb',
  'mariadb-server',
  'pgbouncer',
  'openssl',
  'python3-sqlglot',
  'sqlfluff',
];

// debootstrap removes its own folder from the root as its last step, so one that remains marks a cut-off run.
const bootstrap = `
  set -e
  root=$1; shift
  PATH=$PATH:/usr/sbin:/sbin
  [ ! -e "$root/debootstrap" ] && chroot "$root" dpkg-query --status "$@" >/dev/null 2>&1 && exit
  if ! command -v debootstrap; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends debootstrap
  fi
  umount "$root/proc" "$root/sys" 2>/dev/null || true
  rm -rf --one-file-system "$root"
  unset TMPDIR
  debootstrap --variant=minbase --include="$(echo "$@" | tr ' ' ,)" trixie "$root"
`;

/** Whether private servers and the root's programs can run here: it takes root on Debian or a derivative. */
export function canStartServers(): boolean {
  return process.getuid?.() === 0 && existsSync('/etc/debian_version');
}

/** Runs a shell script while no other process prepares the cache. */
export async function withCacheLock(script: string, args: string[]): Promise<void> {
  await mkdir(cacheFolder, { recursive: true });
  await mustRun({ file: 'flock', args: [join(cacheFolder, 'lock'), 'sh', '-c', script, 'sh', ...args] });
}

let prepared: Promise<void> | undefined;

/** Makes the root if it is missing or half made, which takes a few minutes once. */
export async function ensureRoot(): Promise<void> {
  if (!canStartServers()) throw new Error('Starting test servers without Docker takes root on Debian');
  prepared ??= withCacheLock(bootstrap, [rootFolder, ...packages]);
  await prepared;
}

export interface RootOptions {
  /** A user of the root, such as `postgres`. */
  user?: string;
  env?: Record<string, string>;
}

/** The command that runs a program in the root, for `spawn`. The program ends when this process does. */
export function rootCommand(program: string, args: string[], { user, env }: RootOptions = {}): Command {
  const login = user ? [`--reuid=${user}`, `--regid=${user}`, '--clear-groups'] : [];
  return {
    file: '/usr/sbin/chroot',
    args: [rootFolder, 'setpriv', ...login, '--pdeathsig=KILL', program, ...args],
    env: { PATH: '/usr/lib/postgresql/17/bin:/usr/sbin:/usr/bin', LANG: 'C.UTF-8', HOME: '/tmp', ...env },
  };
}

/** Runs a program of the root, such as `psql`, `mariadb`, `sqlfluff` or `python3`, to its end. */
export async function runInRoot(
  program: string,
  args: string[],
  options: RootOptions & { input?: string | Uint8Array } = {},
): Promise<ProgramResult> {
  await ensureRoot();
  return run(rootCommand(program, args, options), options.input);
}

/** One folder under its two names. */
export interface RootFolder {
  /** As programs of the root see it. */
  inside: string;
  /** As this process sees it. */
  outside: string;
}

/** Makes a new folder that both this process and the root's programs can reach. The caller removes it. */
export async function createRootFolder(): Promise<RootFolder> {
  await ensureRoot();
  const outside = await mkdtemp(join(rootFolder, 'tmp', 'rowline-'));
  return { outside, inside: outside.slice(rootFolder.length) };
}
