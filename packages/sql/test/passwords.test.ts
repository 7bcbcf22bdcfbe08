import { createCipheriv } from 'node:crypto';
import { chmodSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createTestDatabase, hasServer } from '@rowline/testkit/servers';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it, vi } from 'vitest';
import { parseUrl } from '../src/dialects/sqlserver/connection/url';
import { connect } from './support/sessions';

const password = 'a:b\\c #d';
let home: string;

beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), 'rowline-'));
  vi.stubEnv('HOME', home);
  for (const name of ['PGPASSWORD', 'PGPASSFILE', 'MYSQL_PWD']) vi.stubEnv(name, undefined);
});
afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(home, { recursive: true });
});

function write(name, content) {
  const path = join(home, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content, { mode: 0o600 });
  return path;
}

function useLogin(kind, userQuery) {
  const login = {
    async as(query = `user=${login.username}`) {
      const session = await connect({ jdbcUrl: `${login.db.jdbcUrl}?${query}` });
      expect(session.database.endpoint.secrets).toContain(password);
      expect((await session.query(userQuery)).rows[0][0]).toContain(login.username);
    },
  };
  beforeAll(async () => {
    login.db = await createTestDatabase(kind);
    await login.db.query('CREATE TABLE t (n int)');
    login.username = (await login.db.createUser({ password, grants: ['SELECT ON t'] })).username;
  });
  afterAll(() => login.db.drop());
  return login;
}

describe.skipIf(!hasServer('postgres'))('a password that a PostgreSQL URL leaves out', () => {
  const login = useLogin('postgres', 'SELECT current_user');
  const lines = () =>
    `# a comment\r\nother:*:*:*:wrong\r\n*:1:*:*:wrong\r\n${login.db.host}:*:${login.db.database}:${login.username}:a\\:b\\\\c #d\r\n*:*:*:*:wrong`;

  it('comes from PGPASSWORD, with the user and the TLS settings of the environment', async () => {
    vi.stubEnv('PGPASSWORD', password).stubEnv('PGUSER', login.username);
    await login.as('');
    vi.stubEnv('PGSSLMODE', 'verify-full');
    await expect(login.as('')).rejects.toThrow(/certificate/);
  });

  it('comes from the first matching line of .pgpass, PGPASSFILE or passfile', async () => {
    await login.as(`user=${login.username}&passfile=${write('named', lines())}`);
    write('.pgpass', lines());
    await login.as();
    write('.pgpass', '*:*:*:*:wrong');
    vi.stubEnv('PGPASSFILE', join(home, 'named'));
    await login.as();
  });

  it('does not come from a file that others may read', async () => {
    chmodSync(write('.pgpass', lines()), 0o644);
    await expect(login.as()).rejects.toThrow(/none was given.*\.pgpass.*chmod 600/);
  });
});

describe.skipIf(!hasServer('mariadb'))('a password that a MySQL URL leaves out', () => {
  const login = useLogin('mariadb', 'SELECT CURRENT_USER()');
  const option = 'password = "a:b\\\\c #d" # a comment\r\n';

  it('comes from MYSQL_PWD', async () => {
    vi.stubEnv('MYSQL_PWD', password);
    await login.as();
  });

  it('comes with its user from an option file, which wins over MYSQL_PWD', async () => {
    vi.stubEnv('MYSQL_PWD', 'wrong');
    write('.my.cnf', `[client]\npassword=wrong\n!includedir ${home}/more\n[mysqld]\npassword=wrong`);
    write('more/login.cnf', `[mysql]\nuser=${login.username}\n${option}`);
    await login.as('');
  });

  it('comes from the file of mysql_config_editor', async () => {
    // The 20 bytes of the key are folded into 16.
    const key = Buffer.concat([Buffer.alloc(4), Buffer.alloc(12, 7)]);
    const lines = ['[client]\n', option].flatMap((line) => {
      const cipher = createCipheriv('aes-128-ecb', key, null);
      const blocks = Buffer.concat([cipher.update(line), cipher.final()]);
      return [Buffer.from([blocks.length, 0, 0, 0]), blocks];
    });
    write('.mylogin.cnf', Buffer.concat([Buffer.alloc(4), Buffer.alloc(20, 7), ...lines]));
    await login.as();
  });

  it.each(['host=db.invalid', 'user=other'])('is not that of a file with %s', async (line) => {
    write('.my.cnf', `[client]\n${line}\n${option}`);
    await expect(login.as()).rejects.toThrow('using password: NO');
  });
});

it('a login that a SQL Server URL leaves out comes from the variables of sqlcmd', () => {
  vi.stubEnv('SQLCMDUSER', 'app').stubEnv('SQLCMDPASSWORD', password);
  expect(parseUrl('jdbc:sqlserver://db', undefined)).toMatchObject({
    authentication: { options: { userName: 'app', password } },
    secrets: [password],
  });
});
