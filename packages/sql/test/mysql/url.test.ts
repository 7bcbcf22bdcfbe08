import { isRowlineError } from '@rowline/core';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { hostSettings } from '../../src/dialects/mysql/connection/settings';
import { parseUrl } from '../../src/dialects/mysql/connection/url';
import { dialect } from '../../src/dialects/mysql/index';

function settings(url, credentials = undefined) {
  const { grammar, hosts } = parseUrl(url);
  return hostSettings(grammar, hosts[0], credentials);
}

describe('URLs', () => {
  it.each([
    ['jdbc:mysql://db/shop', 'db:3306/shop'],
    ['jdbc:mysql:///shop', 'localhost:3306/shop'],
    ['jdbc:mysql://:3307', 'localhost:3307/'],
    ['jdbc:mysql://[::1]:3307,b/my%20shop?x=1#y', '[::1]:3307,b:3306/my shop'],
    ['jdbc:mysql://u:p@[a:1,b:2]/shop', 'a:1,b:2/shop'],
    ['jdbc:mysql://(host=a,port=1),address=(host=b)(port=2)/shop', 'a:1,b:2/shop'],
    ['jdbc:mysql:loadbalance://a,b/shop', 'a:3306,b:3306/shop'],
    ['jdbc:mysql:replication://a,b/shop', 'a:3306/shop'],
    [
      'jdbc:mariadb:replication://address=(host=a)(type=replica),address=(host=b)(type=primary)/s',
      'b:3306/s',
    ],
    ['jdbc:mariadb:sequential://a:1,[fe80::1]/my%20shop', 'a:1,[fe80::1]:3306/my%20shop'],
    ['jdbc:mariadb://localhost/shop?localSocket=/run/db.sock', '/run/db.sock/shop'],
    ['mysql://u:p%40ss@db:1/shop', 'db:1/shop'],
    ['mariadb://u:p(ss@db/shop', 'db:3306/shop'],
  ])('reads %s', (url, address) => expect(dialect.endpoint(url, undefined).address).toBe(address));

  it.each([
    ['jdbc:mysql://h/d?password=a+b%26', 'a b&'],
    ['jdbc:mariadb://h/d?PASSWORD=a+b%26#', 'a+b%26#'],
    ['jdbc:mysql://h/d?permitMysqlScheme&password=%', '%'],
    ['mysql://u:a+b%26:@@h/d', 'a+b&:@'],
    ['mysql://u:a,b#c@h/d', 'a,b#c'],
  ])('decodes the password of %s', (url, password) => {
    expect(settings(url).password).toBe(password);
    expect(dialect.endpoint(url, undefined).secrets).toEqual([password]);
  });

  it('prefers separate credentials, except as MariaDB does', () => {
    const given = { username: 'given', password: 'secret' };
    expect(settings('jdbc:mysql://h/d?user=url', given).user).toBe('given');
    expect(settings('jdbc:mariadb://h/d?user=url', given).user).toBe('url');
  });

  it.each([
    ['jdbc:mysql://h/d', 'preferred'],
    ['jdbc:mysql://h/d?useSSL=true', 'preferred'],
    ['jdbc:mysql://h/d?useSSL=false', 'disabled'],
    ['jdbc:mysql://h/d?useSSL=true&requireSSL=true', 'required'],
    ['jdbc:mysql://h/d?verifyServerCertificate=true', 'verify-ca'],
    ['jdbc:mysql://h/d?useSSL=false&sslMode=VERIFY_IDENTITY', 'verify-identity'],
    ['jdbc:mysql://(host=h,sslMode=REQUIRED)/d?sslMode=DISABLED', 'required'],
    ['jdbc:mariadb://h/d', 'preferred'],
    ['jdbc:mariadb://h/d?useSsl=false', 'disabled'],
    ['jdbc:mariadb://h/d?serverSslCert=ca.pem', 'verify-ca'],
    ['jdbc:mariadb://h/d?sslMode=trust', 'required'],
    ['jdbc:mariadb://h/d?sslMode=disable&useSsl=true', 'verify-identity'],
    ['jdbc:mariadb://h/d?useSSL&trustServerCertificate=true', 'required'],
    ['jdbc:mariadb://h/d?useSsl=true&disableSslHostnameVerification=true', 'verify-ca'],
    ['mysql://h/d?ssl-mode=REQUIRED', 'required'],
    ['mysql://h/d?ssl-ca=ca.pem', 'verify-ca'],
  ])('takes the TLS mode of %s as %s', (url, mode) => expect(settings(url).tls.mode).toBe(mode));

  it('names the property of a file: URL that is malformed', () => {
    const { tls } = settings('jdbc:mysql://h/d?sslMode=VERIFY_CA&trustStore=file://[ca.pem');
    expect(() => tls.load()).toThrow(/trustStore, and .* cannot be read/);
  });

  it('ignores Java-side tuning', () => {
    const tuning =
      'rewriteBatchedStatements=true&useServerPrepStmts=true&useCursorFetch=true&autoReconnect=true&useBulkStmts=true' +
      '&serverTimezone=UTC&characterEncoding=latin1&useUnicode=yes&socketTimeout=5&useLocalSessionState=true' +
      '&cacheResultSetMetadata=true&zeroDateTimeBehavior=CONVERT_TO_NULL&dontCheckOnDuplicateKeyUpdateInSQL=true';
    expect(settings(`jdbc:mysql://h/d?${tuning}`)).toMatchObject({ timeZone: undefined, startup: [] });
  });

  it.each([
    ['jdbc:mysql://h/d?sslMode=maybe', 'sslMode'],
    ['jdbc:mysql://h/d?useSSL=ture', 'useSSL'],
    ['jdbc:mysql://h/d?sslModes=REQUIRED', 'security'],
    ['jdbc:mysql://h/d?socksProxyHost=p', 'security'],
    ['jdbc:mariadb://h/d?restrictedAuth=x', 'security'],
    ['jdbc:mariadb://h/d?requireSSL=true', 'sslMode'],
    ['jdbc:mysql://h/d?tlsVersions=TLSv1', 'TLSv1.2'],
    ['jdbc:mysql+srv://h/d', 'SRV'],
    ['jdbc:mysql://h:0/d', 'port'],
    ['jdbc:mysql://h/d?password=hunter2%', '%25'],
    ['mysql://u:1/hunter2@h', '%2F'],
    [`mysql://h/${'d'.repeat(40_000)}`, 'longer'],
  ])('refuses bad URL %#', (url, hint) => {
    expect(() => dialect.endpoint(url, undefined)).toThrow(hint);
    expect(() => dialect.endpoint(url, undefined)).not.toThrow('hunter2');
  });

  it('gives an endpoint or a config error for any text', () => {
    const piece = fc.oneof(
      fc.constantFrom(
        ...'()[],:@/?&=#%+ ',
        'address=',
        'host',
        'port',
        'sslMode',
        'type',
        '__proto__',
        '::1',
        '1',
      ),
      fc.string({ unit: 'binary', maxLength: 3 }),
    );
    const scheme = fc.constantFrom(
      'jdbc:mysql://',
      'jdbc:mariadb://',
      'mysql://',
      'jdbc:mysql:replication://',
    );
    const isHandled = (start, pieces) => {
      try {
        return dialect.endpoint(start + pieces.join(''), undefined).address.includes('/');
      } catch (error) {
        return isRowlineError(error, 'config');
      }
    };
    fc.assert(fc.property(scheme, fc.array(piece, { maxLength: 12 }), isHandled), { seed: 1, numRuns: 5000 });
  });

  it('reads back any escaped password', () => {
    const roundTrips = (password) =>
      settings(`mysql://u:${encodeURIComponent(password)}@h/d`).password === password &&
      settings(`jdbc:mysql://h/d?password=${encodeURIComponent(password)}`).password === password;
    fc.assert(fc.property(fc.oneof(fc.string(), fc.string({ unit: 'grapheme' })), roundTrips), {
      seed: 1,
      numRuns: 2000,
    });
  });
});
