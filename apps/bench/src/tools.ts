import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { type Command, canStartServers, rootCommand } from '@rowline/testkit/servers';

export type Tool = 'jdbc' | 'clients' | 'comparator' | 'migrators';

export const JARS: readonly string[] = [
  'postgresql',
  'mariadb-java-client',
  'jackson-core',
  'jackson-annotations',
  'jackson-databind',
].map((name) => `/usr/share/java/${name}.jar`);

const runs = ({ file, args, env }: Command): boolean => spawnSync(file, args, { env }).status === 0;

export const hasGnuTime: boolean = runs({ file: '/usr/bin/time', args: ['--version'] });

/** A script that may call `psql` and `mariadb`: those beside the test servers, or else those on the PATH. */
export function clientScript(script: string, env: Record<string, string> = {}): Command {
  const args = ['-e', '-o', 'pipefail', '-c', script];
  if (canStartServers()) return rootCommand('bash', args, { env });
  return { file: 'bash', args, env: { ...process.env, ...env } };
}

const TOOLS: Record<Tool, { isPresent(): boolean; advice: string }> = {
  jdbc: {
    isPresent: () => JARS.every((jar) => existsSync(jar)) && runs({ file: 'javac', args: ['-version'] }),
    advice:
      'Tuned JDBC needs a JDK (17 or later) and three libraries: apt-get install default-jdk-headless ' +
      'libpostgresql-jdbc-java libmariadb-java libjackson2-databind-java',
  },
  migrators: {
    isPresent: () => runs(clientScript('pgcopydb --version; pgloader --version')),
    advice:
      'The peers of sync run beside the test servers: chroot /var/cache/rowline/trixie apt-get install pgcopydb pgloader',
  },
  clients: {
    isPresent: () => runs(clientScript('psql --version; mariadb --version')),
    advice: 'The loaders need psql and mariadb: apt-get install postgresql-client mariadb-client',
  },
  comparator: {
    isPresent: () => runs(clientScript('pg_comparator --version')),
    advice:
      "pg_comparator and its extension must be beside PostgreSQL, in the test kit's root if that runs the " +
      'server: apt-get install postgresql-comparator libdbd-pg-perl',
  },
};

/** Throws, saying what to install, if any of the tools is missing. */
export function requireTools(tools: Iterable<Tool>): void {
  const missing = [...new Set(tools)].map((tool) => TOOLS[tool]).filter((tool) => !tool.isPresent());
  if (missing.length === 0) return;
  throw new Error([...missing.map((tool) => tool.advice), 'Or run with --no-peers.'].join('\n'));
}
