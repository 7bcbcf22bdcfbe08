import { existsSync } from 'node:fs';
import { mkdir, mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { type Command, mustRun, type ProgramResult, run } from './program';

const cacheFolder = process.env.ROWLINE_TEST_CACHE ?? '/var/cache/rowline';

/** The Debian systems in which servers and their tools run. `trixie` has the tools and the default releases. */
const packages = {
  bullseye: ['openssl', 'postgresql-13', 'mariadb-server'],
  bookworm: ['openssl', 'postgresql-15', 'mariadb-server'],
  trixie: [
    'openssl',
    'postgresql-17',
    'postgresql-17-timescaledb',
    'mariadb-server',
    'pgbouncer',
    'python3-sqlglot',
    'sqlfluff',
  ],
  forky: ['openssl', 'postgresql-18'],
  sid: ['openssl', 'mysql-server-core'],
};

export type Suite = keyof typeof packages;

const CHROOT = '/usr/sbin/chroot';
const POSTGRES_PROGRAMS = [13, 15, 17, 18].map((major) => `/usr/lib/postgresql/${major}/bin`).join(':');

const rootOf = (suite: Suite): string => join(cacheFolder, suite);

// debootstrap removes its own folder from the root as its last step, so one that remains marks a cut-off run.
// Its script for sid serves every Debian release, also one that is newer than debootstrap.
const bootstrap = `
  set -e
  root=$1; suite=$2; shift 2
  PATH=$PATH:/usr/sbin:/sbin
  [ ! -e "$root/debootstrap" ] && chroot "$root" dpkg-query --status "$@" >/dev/null 2>&1 && exit
  export DEBIAN_FRONTEND=noninteractive
  flock "$(dirname "$root")/apt.lock" sh -c \\
    'command -v debootstrap || { apt-get update && apt-get install --yes --no-install-recommends debootstrap; }'
  umount "$root/proc" "$root/sys" 2>/dev/null || true
  rm -rf --one-file-system "$root"
  unset TMPDIR
  debootstrap --variant=minbase --include="$(echo "$@" | tr ' ' ,)" "$suite" "$root" '' sid
`;

/** Whether private servers and the root's programs can run here: it takes root on Debian or a derivative. */
export function canStartServers(): boolean {
  return process.getuid?.() === 0 && existsSync('/etc/debian_version');
}

/** The lock keeps two processes from making one root at once. */
async function makeRoot(suite: Suite): Promise<void> {
  const root = rootOf(suite);
  await mkdir(cacheFolder, { recursive: true });
  await mustRun({
    file: 'flock',
    args: [`${root}.lock`, 'sh', '-c', bootstrap, 'sh', root, suite, ...packages[suite]],
  });
}

const prepared: Partial<Record<Suite, Promise<void>>> = {};

/** Makes the root if it is missing or half made, which takes a minute or two once. */
export async function ensureRoot(suite: Suite = 'trixie'): Promise<void> {
  if (!canStartServers()) throw new Error('Starting test servers without Docker takes root on Debian');
  prepared[suite] ??= makeRoot(suite);
  await prepared[suite];
}

export interface RootOptions {
  /** `trixie` unless given. */
  suite?: Suite;
  /** A user of the root, such as `postgres`. */
  user?: string;
  env?: Record<string, string>;
}

/** The command that runs a program in the root, for `spawn`. The program ends when this process does. */
export function rootCommand(
  program: string,
  args: string[],
  { suite = 'trixie', user, env }: RootOptions = {},
): Command {
  const login = user ? [`--reuid=${user}`, `--regid=${user}`, '--clear-groups'] : [];
  const root = rootOf(suite);
  const inRoot = [root, 'setpriv', ...login, '--pdeathsig=KILL', program, ...args];
  // Debian 11's setpriv reads /proc, which is mounted for this program alone.
  const needsProc = suite === 'bullseye';
  return {
    file: needsProc ? '/usr/bin/unshare' : CHROOT,
    args: needsProc ? [`--mount-proc=${root}/proc`, CHROOT, ...inRoot] : inRoot,
    env: { PATH: `${POSTGRES_PROGRAMS}:/usr/sbin:/usr/bin:/bin`, LANG: 'C.UTF-8', HOME: '/tmp', ...env },
  };
}

/** Runs a program of the root, such as `psql`, `mariadb`, `sqlfluff` or `python3`, to its end. */
export async function runInRoot(
  program: string,
  args: string[],
  options: RootOptions & { input?: string | Uint8Array } = {},
): Promise<ProgramResult> {
  await ensureRoot(options.suite);
  return run(rootCommand(program, args, options), options.input);
}

/** One folder under its two names. */
export interface RootFolder {
  suite: Suite;
  /** As programs of the root see it. */
  inside: string;
  /** As this process sees it. */
  outside: string;
}

/** Makes a new folder that both this process and the root's programs can reach. The caller removes it. */
export async function createRootFolder(suite: Suite = 'trixie'): Promise<RootFolder> {
  await ensureRoot(suite);
  const outside = await mkdtemp(join(rootOf(suite), 'tmp', 'rowline-'));
  return { suite, outside, inside: outside.slice(rootOf(suite).length) };
}
