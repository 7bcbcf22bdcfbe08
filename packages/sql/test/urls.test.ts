// What holds for the URLs of every dialect. Nothing here connects.
import { openDatabase } from '@rowline/sql';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { hostSettings } from '../src/dialects/mysql/connection/settings';
import { parseUrl as parseMysql } from '../src/dialects/mysql/connection/url';
import { parseUrl as parseOracle } from '../src/dialects/oracle/connection/url';
import { parseUrl as parsePostgres } from '../src/dialects/postgres/connection/url';
import { parseUrl as parseSqlServer } from '../src/dialects/sqlserver/connection/url';

const read = (jdbcUrl) => openDatabase({ jdbcUrl, credentials: { username: 'app' } });

describe('a password that was not escaped', () => {
  const pieces = [...'@#/?:,;&=()[]" ', '@127.0.0.1:9', '9', 'zq', 'zqssl=', 'zq=', '/zq?zq='];
  const passwords = fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 6 });

  it.each([
    ['postgres://u:PW@db:1/shop', 'db:1/shop'],
    ['jdbc:postgresql://u:PW@db:1/shop', 'db:1/shop'],
    ['mysql://u:PW@db:1/shop', 'db:1/shop'],
    ['jdbc:mysql://u:PW@db:1/shop', 'db:1/shop'],
    ['jdbc:mariadb://u:PW@db:1/shop', 'db:1/shop'],
    ['mssql://u:PW@db:1/shop', 'db:1/shop'],
    ['sqlserver://u:PW@db:1?database=shop', 'db:1/shop'],
    ['jdbc:sqlserver://u:PW@db:1;database=shop', 'db:1/shop'],
    ['oracle://u:PW@db:1/shop', 'db:1/shop'],
    ['jdbc:oracle:thin:u/PW@db:1/shop', 'db:1/shop'],
    ['jdbc:postgresql://db:1/shop?password=PW', 'db:1/shop'],
    ['jdbc:mysql://db:1/shop?password=PW', 'db:1/shop'],
    ['jdbc:sqlserver://db:1;database=shop;password=PW', 'db:1/shop'],
    ['jdbc:oracle:thin:@db:1/shop?password=PW', 'db:1/shop'],
  ])('in %s leads to the right server, or to a refusal that shows none of it', async (form, address) => {
    const isSafe = async (parts) => {
      const outcome = await read(form.replace('PW', parts.join(''))).catch((error) => error);
      if (outcome instanceof Error)
        expect([outcome.code, /zq|127/.test(outcome.message)]).toEqual(['BAD_URL', false]);
      else expect(outcome.endpoint.address).toBe(address);
    };
    await fc.assert(fc.asyncProperty(passwords, isSafe), { seed: 1, numRuns: 2000 });
  });

  it.each(['mysql', 'postgres', 'mssql', 'oracle'])('may hold @ and # in a %s URL', async (scheme) => {
    const { endpoint } = await read(`${scheme}://u:My@127.0.0.1:9#x@127.0.0.1:3306/db`);
    expect(endpoint).toMatchObject({ address: '127.0.0.1:3306/db', secrets: ['My@127.0.0.1:9#x'] });
  });

  it('does not cut off the properties that follow its #', () => {
    expect(mysql('jdbc:mysql://h/d?password=a#b&sslMode=REQUIRED')).toMatchObject({
      password: 'a#b',
      tls: { mode: 'required' },
    });
  });

  it.each([
    'postgres://db:1/shop?user=me@server&password=p@ss/x',
    'jdbc:postgresql://db:1/shop?user=me@server&password=p@ss/x',
    'jdbc:mysql://db:1/shop?user=me@server&password=p@ss/x',
    'jdbc:mysql://(host=db,port=1,user=me@server,password=p@ss/x)/shop',
    'jdbc:sqlserver://db:1;database=shop;user=me@server;password=p@ss/x',
  ])('may hold @ as a property of %s', async (url) => {
    expect((await read(url)).endpoint).toMatchObject({ address: 'db:1/shop', secrets: ['p@ss/x'] });
  });
});

function mysql(url) {
  const { grammar, hosts } = parseMysql(url);
  return hostSettings(grammar, hosts[0], undefined);
}

describe('URLs as other tools give them', () => {
  it.each([
    ['postgresql+psycopg2://u:p@db/shop', 'PostgreSQL', 'db:5432/shop'],
    ['timescaledb+psycopg://u:p@db/shop\n', 'PostgreSQL', 'db:5432/shop'],
    ['postgresql://u:p@/shop?host=a,b&port=1,2', 'PostgreSQL', 'a:1,b:2/shop'],
    ['mysql+pymysql://u:p@db/shop?charset=utf8mb4', 'MySQL/MariaDB', 'db:3306/shop'],
    ['mysql+pymysql://u:p@/shop?unix_socket=/run/db.sock', 'MySQL/MariaDB', '/run/db.sock/shop'],
    ['mariadb+mariadbconnector://u:p@db/shop', 'MySQL/MariaDB', 'db:3306/shop'],
    [' mysql2://u:p@db/shop?reconnect=true', 'MySQL/MariaDB', 'db:3306/shop'],
    ['mssql+pyodbc://u:p@db/shop?driver=ODBC+Driver+18+for+SQL+Server', 'SQL Server', 'db:1433/shop'],
    ['sqlserver://db:1;database=shop;user=me@server;password=p', 'SQL Server', 'db:1/shop'],
    ['sqlserver://u:p@db/SALES?database=shop', 'SQL Server', 'db\\SALES/shop'],
    ['oracle+oracledb://u:p@db/?service_name=shop', 'Oracle', 'db:1521/shop'],
    ['oracle+cx_oracle://u:p@shop_high', 'Oracle', 'shop_high'],
  ])('reads %j', async (url, name, address) => {
    expect(await read(url)).toMatchObject({ dialect: { name }, endpoint: { address } });
  });

  it.each([
    ['ssl=require', { sslMode: 'require' }],
    ['ssl=1', { sslMode: 'verify-full' }],
    ['ssl={"rejectUnauthorized":false}', { sslMode: 'require' }],
    ['ssl=%7B%22rejectUnauthorized%22%3Atrue%7D', { sslMode: 'verify-full' }],
    ['sslmode=no-verify', { sslMode: 'require' }],
    ['sslmode=require&sslaccept=strict&sslcert=ca.pem', { sslMode: 'verify-full', sslRootCert: 'ca.pem' }],
    ['sslaccept=accept_invalid_certs', { sslMode: 'require' }],
    ['sslmode=require&sslrootcert=ca.pem', { sslMode: 'verify-ca' }],
    ['sslrootcert=system', { sslMode: 'verify-full' }],
    ['sslmode=require&channel_binding=require', { channelBinding: 'require' }],
    ['schema=Sales&connection_limit=1', { options: '-c search_path="Sales"' }],
    ['schema=public&pgbouncer=true', { options: undefined }],
    ['hostaddr=127.0.0.1', { hosts: [{ host: 'db', address: '127.0.0.1' }] }],
  ])('takes %s for PostgreSQL', (query, expected) => {
    expect(parsePostgres(`postgres://u:p@db/shop?${query}`, undefined)).toMatchObject(expected);
  });

  it.each([
    ['sslaccept=strict', 'verify-identity'],
    ['sslaccept=accept_invalid_certs', 'required'],
    ['ssl={"rejectUnauthorized":true}', 'verify-identity'],
    ['ssl={"minVersion":"TLSv1.2","rejectUnauthorized":true}', 'verify-identity'],
    ['ssl={rejectUnauthorized:false}', 'required'],
    ['tls=skip-verify', 'required'],
    ['ssl_ca=ca.pem&ssl_verify_cert=true&ssl_verify_identity=true', 'verify-identity'],
    ['sslmode=require&sslaccept=strict', 'verify-identity'],
    ['sslcert=ca.pem', 'verify-ca'],
  ])('takes %s for MySQL', (query, mode) => {
    expect(mysql(`mysql://u:p@db/shop?${query}`).tls.mode).toBe(mode);
  });

  it("takes ODBC's yes and no, and SQLAlchemy's SID", () => {
    const odbc = parseSqlServer(
      'mssql+pyodbc://u:p%2F@db/shop?Encrypt=yes&TrustServerCertificate=yes',
      undefined,
    );
    expect(odbc).toMatchObject({ tls: { mode: 'mandatory', verify: false }, secrets: ['p/'] });
    expect(parseOracle('oracle+oracledb://u:p@db/ORCL', undefined).attributes.connectString).toContain(
      '(SID=ORCL)',
    );
  });

  it.each([
    ['postgres://db/shop?ssl=maybe', /sslmode must be/],
    ['postgres:///shop?service=prod', /pg_service/],
    ['mysql://db/shop?ssl={"ca":"x"}', /besides rejectUnauthorized/],
    ['mysql://a:b@one,c:d@two/shop', /may or may not end a password/],
    ['mssql+pyodbc:///?odbc_connect=x', /odbc_connect/],
  ])('refuses %s', (url, reason) => expect(read(url)).rejects.toThrow(reason));
});

it('names a certificate that cannot be read, but not a key that stands in its place', () => {
  const load = (path) => () => mysql(`mysql://h/d?ssl-cert=-----BEGIN&ssl-key=${path}`).tls.load();
  expect(load('/none/client.key')).toThrow('"/none/client.key" cannot be read (ENOENT)');
  expect(load('MIGH'.repeat(40))).toThrow(/^(?!.*MIGH).*looks like a key/);
});
