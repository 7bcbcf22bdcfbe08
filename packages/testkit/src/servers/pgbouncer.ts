import { writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { ServerAddress } from './address';
import { handOver, type Recipe } from './recipes';
import { rootCommand } from './root';
import { launch, type ServerOptions, type TestServer } from './server';

/** Starts PgBouncer in transaction mode before a PostgreSQL server. It admits the login of `target` alone. */
export function startPgBouncer(target: ServerAddress, options: ServerOptions = {}): Promise<TestServer> {
  const { kind, database, credentials } = target;
  const recipe: Recipe = {
    async prepare(folder) {
      const entry = [credentials.username, credentials.password].map(
        (text) => `"${text.replaceAll('"', '""')}"`,
      );
      await writeFile(join(folder.outside, 'users'), `${entry.join(' ')}\n`);
      await handOver(folder, 'postgres');
    },
    command({ inside, outside }, { host, port }, settings) {
      const lines = Object.entries({
        listen_addr: host,
        listen_port: port,
        unix_socket_dir: '',
        auth_type: 'scram-sha-256',
        auth_file: `${inside}/users`,
        pool_mode: 'transaction',
        // Spreads one client's transactions over the server sessions, which exposes any reliance on session state.
        server_round_robin: 1,
        client_tls_sslmode: 'allow',
        client_tls_ca_file: `${inside}/ca.crt`,
        client_tls_cert_file: `${inside}/server.crt`,
        client_tls_key_file: `${inside}/server.key`,
        ...settings,
      }).map(([name, value]) => `${name} = ${value}`);
      const config = [
        '[databases]',
        `* = host=${target.host} port=${target.port}`,
        '[pgbouncer]',
        ...lines,
        '',
      ];
      writeFileSync(join(outside, 'pgbouncer.ini'), config.join('\n'), { mode: 0o644 });
      return rootCommand('pgbouncer', [`${inside}/pgbouncer.ini`], { user: 'postgres' });
    },
    signals: { stop: 'SIGQUIT', crash: 'SIGKILL' },
  };
  return launch(recipe, { kind, database, credentials }, options);
}
