import type { ServerKind } from './address';
import type { Suite } from './root';

/** The releases that run without Docker, each with the Debian system that carries it. */
const DEBIAN_RELEASES = {
  postgres: { '13': 'bullseye', '15': 'bookworm', '17': 'trixie', '18': 'forky' },
  timescale: { '2.19': 'trixie' },
  mariadb: { '10.5': 'bullseye', '10.11': 'bookworm', '11.8': 'trixie' },
  // Only sid has MySQL, and its release changes.
  mysql: {},
} satisfies Record<string, Record<string, Suite>>;

export type DebianKind = keyof typeof DEBIAN_RELEASES;

/** The release that the environment asks for. The compose file reads the same variable, as an image's tag. */
export function askedRelease(kind: ServerKind): string | undefined {
  return process.env[`ROWLINE_TEST_${kind.toUpperCase()}_RELEASE`] || undefined;
}

/** The Debian system that carries this release of a server. */
export function suiteOf(kind: DebianKind, release: string | undefined): Suite {
  if (release === undefined) return kind === 'mysql' ? 'sid' : 'trixie';
  const carried: Record<string, Suite> = DEBIAN_RELEASES[kind];
  const suite = carried[release];
  if (suite) return suite;
  const others = Object.keys(carried).join(', ') || 'only the default release';
  throw new Error(`${kind} ${release} needs a Docker engine; without one, there is ${others}`);
}
