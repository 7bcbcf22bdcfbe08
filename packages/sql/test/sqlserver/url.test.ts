import { isRowlineError } from '@rowline/core';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseUrl } from '../../src/dialects/sqlserver/connection/url';

const credentials = { username: 'app', password: 'given' };
const parse = (rest) => parseUrl(`jdbc:sqlserver://${rest}`, credentials);

describe('SQL Server URLs', () => {
  it.each([
    ['', { host: 'localhost', port: 1433 }],
    ['db:1500', { host: 'db', port: 1500 }],
    ['db\\SALES', { host: 'db', instance: 'SALES' }],
    ['db\\SALES:1500', { host: 'db', port: 1500 }],
    ['db;instanceName=SALES;PORT=1500;', { host: 'db', port: 1500 }],
    [';serverName=2001:db8::1;portNumber=1500', { host: '2001:db8::1', port: 1500 }],
    ['a;server = b\\SALES ;;', { host: 'b', instance: 'SALES' }],
  ])('finds the server of "%s"', (rest, server) => {
    expect(parse(rest).servers).toEqual([server]);
  });

  it('reads the common properties, whatever their case, and ignores tuning', () => {
    const url = parse(
      'a;DATABASE=50%25+off;failoverPartner=b;loginTimeout=5;queryTimeout=7;lockTimeout=9;applicationIntent=readonly;' +
        'sendStringParametersAsUnicode=false;selectMethod=cursor;packetSize=512;bulkCopyForBatchInsertKeepNulls=true',
    );
    expect(url).toMatchObject({
      servers: [{ host: 'a' }, { host: 'b', port: 1433 }],
      database: '50%25+off',
      loginTimeoutMs: 5000,
      queryTimeoutMs: 7000,
      lockTimeoutMs: 9,
      readOnlyIntent: true,
    });
    expect(parse('a')).toMatchObject({ loginTimeoutMs: 30_000, queryTimeoutMs: 0, lockTimeoutMs: -1 });
  });

  it.each([
    ['', 'mandatory', true],
    ['encrypt=Mandatory;trustServerCertificate=TRUE', 'mandatory', false],
    ['encrypt=strict;trustServerCertificate=true', 'strict', true],
    ['encrypt=false', 'optional', false],
    ['encrypt=no', 'optional', false],
  ])('takes "%s" as the Java driver does', (properties, mode, verify) => {
    expect(parse(`a;${properties}`).tls).toMatchObject({ mode, verify });
  });

  it('prefers separate credentials, and keeps both passwords secret', () => {
    expect(parse('a;uid=other;password=inline')).toMatchObject({
      authentication: { type: 'default', options: { userName: 'app', password: 'given' } },
      secrets: ['given', 'inline'],
    });
  });

  it.each([
    [
      'integratedSecurity=true;authenticationScheme=ntlm;domainName=CORP',
      { type: 'ntlm', options: { domain: 'CORP' } },
    ],
    ['accessToken=abc', { type: 'azure-active-directory-access-token', options: { token: 'abc' } }],
    [
      'authentication=ActiveDirectoryMSI',
      { type: 'azure-active-directory-msi-vm', options: { clientId: 'app' } },
    ],
    [
      'authentication=SqlPassword;integratedSecurity=false;columnEncryptionSetting=Disabled',
      { type: 'default' },
    ],
  ])('logs in as "%s" asks', (properties, authentication) => {
    expect(parse(`a;${properties}`).authentication).toMatchObject(authentication);
  });

  it.each([
    ['a;columnEncryptionSetting=Enabled', /columnEncryptionSetting.*security/],
    ['a;trustManagerClass=x.Y', /trustManagerClass/],
    ['a;clientCertificate=c.pem', /clientCertificate/],
    ['a;sslMode=require', /sslMode/],
    ['a;fips=true', /fips/],
    ['a;encrypt=yes', /encrypt/],
    ['a;trustServerCertificate=1', /trustServerCertificate/],
    ['a;sslProtocol=TLSv1.3', /encrypt=strict/],
    ['a;integratedSecurity=true', /NTLM/],
    ['a;authentication=ActiveDirectoryInteractive', /authentication/],
    ['a:70000', /portNumber/],
    ['a/shop', /databaseName=/],
    ['app:hunter2@a', /must have the form/],
    ['a;password=x;hunter2', /not name=value/],
    ['a;password=hunter2{x}', /\{ within/],
    ['a;password={hunter2', /no closing/],
    ['a;password={x}hunter2', /after its closing/],
  ])('refuses "%s"', (rest, reason) => {
    expect(() => parse(rest)).toThrow(reason);
    expect(() => parse(rest)).not.toThrow(/hunter2/);
  });

  const syntax = fc.constantFrom(...';={}\\: \n', '}}', 'a', '1', 'password', 'port', 'encrypt', '__proto__');

  it('reads back any braced value', () => {
    fc.assert(
      fc.property(fc.string({ unit: fc.oneof(syntax, fc.string({ unit: 'binary' })) }), (password) => {
        const url = `jdbc:sqlserver://a;user=u;password= {${password.replaceAll('}', '}}')}} ;database=d`;
        expect(parseUrl(url, undefined)).toMatchObject({
          database: 'd',
          authentication: { options: { password } },
        });
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  it('gives a server or a config error for any text', () => {
    fc.assert(
      fc.property(fc.string({ unit: syntax, maxLength: 30 }), (rest) => {
        try {
          return parse(rest).servers[0].host !== '';
        } catch (error) {
          return isRowlineError(error, 'config');
        }
      }),
      { seed: 1, numRuns: 5000 },
    );
  });
});
