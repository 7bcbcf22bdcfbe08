import { readFileSync } from 'node:fs';
import { isRowlineError } from '@rowline/core';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseUrl } from '../../src/dialects/oracle/connection/url';
import { driverModule } from './scripted-server';

const { createNVPair, findValue } = driverModule('thin/sqlnet/nvStrToNvPair');
const { NavDescription, NavDescriptionList } = driverModule('thin/sqlnet/navNodes');
const EZConnectResolver = driverModule('thin/sqlnet/ezConnectResolver');

const parse = (target, credentials) => parseUrl(`jdbc:oracle:thin:${target}`, credentials);

/** What the driver's own parser makes of a descriptor. It looks up no host. */
function asDriverReads(connectString) {
  const pair = createNVPair(connectString);
  const root = pair.name === 'DESCRIPTION' ? new NavDescription() : new NavDescriptionList();
  root.initFromNVPair(pair);
  const leaves = (node) => (node.children ? node.children.flatMap(leaves) : [node]);
  return {
    root,
    addresses: leaves(root).map(({ prot, host, port }) => `${prot.toLowerCase()} ${host} ${port}`),
    data: (name) => findValue(pair, ['DESCRIPTION', 'CONNECT_DATA', name]),
  };
}

const driverView = (target) => asDriverReads(parse(target).attributes.connectString);
const descriptor = (extra = '', address = '(PROTOCOL=tcps)(HOST=db)(PORT=2484)') =>
  `@(DESCRIPTION=(ADDRESS=${address})(CONNECT_DATA=(SERVICE_NAME=shop))${extra})`;

describe('the forms of a URL', () => {
  it.each([
    ['@db:1522:ORCL', 'db:1522/ORCL', ['tcp db 1522'], 'SID', 'ORCL'],
    ['@[::1]:1521:XE', '[::1]:1521/XE', ['tcp ::1 1521'], 'SID', 'XE'],
    [
      '@//db/shop.example.com',
      'db:1521/shop.example.com',
      ['tcp db 1521'],
      'SERVICE_NAME',
      'shop.example.com',
    ],
    ['@h:1/SYS$USERS', 'h:1/SYS$USERS', ['tcp h 1'], 'SERVICE_NAME', 'SYS$USERS'],
    ['@db/shop:pooled/one', 'db:1521/shop', ['tcp db 1521'], 'SERVER', 'pooled'],
    ['@db/shop/one', 'db:1521/shop', ['tcp db 1521'], 'INSTANCE_NAME', 'one'],
    ['@db/shop?pool_connection_class=c', 'db:1521/shop', ['tcp db 1521'], 'POOL_CONNECTION_CLASS', 'c'],
    ['@TCPS://a, b:7,c/s', 'a:7,b:7,c:1521/s', ['tcps a 7', 'tcps b 7', 'tcps c 1521'], 'SERVICE_NAME', 's'],
    [descriptor(), 'db:2484/shop', ['tcps db 2484'], 'SERVICE_NAME', 'shop'],
    [descriptor('', '\n (host = db) (port = 9) '), 'db:9/shop', ['tcp db 9'], 'SERVICE_NAME', 'shop'],
  ])('reads %j', (target, address, addresses, name, value) => {
    expect(parse(target).address).toBe(address);
    expect(driverView(target).addresses).toEqual(addresses);
    expect(driverView(target).data(name)).toBe(value);
  });

  it('ties a checkpoint to the service, not to its host or spelling', () => {
    expect(['@a/SHOP', '@b:1:shop', descriptor()].map((target) => parse(target).database)).toEqual(
      Array(3).fill('shop'),
    );
  });

  it('reads every example in the manual', () => {
    const manual = readFileSync(new URL('../../../../docs/databases/oracle.md', import.meta.url), 'utf8');
    const databases = manual.match(/jdbc:oracle:[^`]+/g).map((url) => parseUrl(url, undefined).database);
    expect(new Set(databases)).toEqual(new Set(['orcl', 'shop', 'shop_high']));
  });

  it('leaves an alias to tnsnames.ora', () => {
    expect(parse('@shop_high?TNS_ADMIN=/etc/oracle').attributes).toMatchObject({
      connectString: 'shop_high',
      configDir: '/etc/oracle',
    });
  });

  it('balances between commas, and fails over across semicolons', () => {
    const balancing = (target) => driverView(target).root.children.map(({ loadBalance }) => loadBalance);
    expect(balancing('@a,b;c/s')).toEqual([true, false]);
    expect(balancing('@a,b/s?load_balance=off')).toEqual([false]);
    expect(driverView('@a,b;c/s').root.loadBalance).toBe(false);
  });

  it("finds the addresses that the driver's own Easy Connect parser finds", () => {
    const host = fc.oneof(fc.stringMatching(/^[a-z][a-z0-9.-]{1,8}$/), fc.constant('[fe80::1]'));
    const port = fc.option(fc.integer({ min: 1, max: 65_535 }));
    const group = fc.array(fc.tuple(host, port), { minLength: 1, maxLength: 3 });
    const lists = fc.array(group, { minLength: 1, maxLength: 3 });
    fc.assert(
      fc.property(fc.constantFrom('', '//', 'tcp://', 'tcps://'), lists, (prefix, groups) => {
        const hosts = groups.map((each) => each.map(([h, p]) => (p ? `${h}:${p}` : h)).join(',')).join(';');
        const theirs = new EZConnectResolver(`${prefix}${hosts}/shop`).getResolvedUrl();
        expect(driverView(`@${prefix}${hosts}/shop`).addresses).toEqual(asDriverReads(theirs).addresses);
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});

describe('credentials', () => {
  it.each([
    ['scott/tiger@db/s', 'scott', 'tiger'],
    ['scott/"p@ss/?"@db/s', 'scott', 'p@ss/?'],
    ['"Scott"/a%20b@db/s', '"Scott"', 'a%20b'],
    ['@db/s?user=scott&password="a&b"', 'scott', 'a&b'],
  ])('reads them from %j', (target, user, password) => {
    expect(parse(target)).toMatchObject({ attributes: { user, password }, secrets: [password] });
  });

  it('prefers separate ones, and keeps every password secret', () => {
    const url = parse('scott/tiger@db/s?wallet_password=purse', { username: 'app', password: 'own' });
    expect(url.attributes).toMatchObject({ user: 'app', password: 'own', walletPassword: 'purse' });
    expect(url.secrets).toEqual(['own', 'tiger', 'purse']);
  });
});

describe('properties', () => {
  it.each([
    ['oracle.net.CONNECT_TIMEOUT=2500', { transportConnectTimeout: 3 }],
    ['connect_timeout=1min&RETRY_COUNT=2', { connectTimeout: 60, retryCount: 2 }],
    ['oracle.net.ssl_server_dn_match=false', { sslServerDNMatch: false }],
    ['tls_server_cert_dn="CN=db, O=Shop"', { sslServerCertDN: 'CN=db, O=Shop' }],
    [
      'oracle.net.wallet_location=(SOURCE=(METHOD=FILE)(METHOD_DATA=(DIRECTORY=/w)))',
      { walletLocation: '/w' },
    ],
    ['defaultRowPrefetch=5&oracle.jdbc.ReadTimeout=9&oracle.jdbc.fanEnabled=false&v$session.program=x', {}],
    ['oracle.net.encryption_client=accepted&__proto__=1', {}],
  ])('reads %j', (query, expected) => {
    const { connectString: _, ...attributes } = parse(`@db/s?${query}`).attributes;
    expect(attributes).toEqual(expected);
  });

  it('hands on the settings of a descriptor in a form that the driver honours', () => {
    const security = '(SECURITY=(SSL_SERVER_CERT_DN="CN=db, O=A (B)")(SSL_SERVER_DN_MATCH=TRUE))';
    expect(driverView(descriptor(`(CONNECT_TIMEOUT=1500 ms)${security}`)).root.params).toEqual({
      connectTimeout: '2',
      sslServerCertDN: 'CN=db, O=A (B)',
      sslServerDNMatch: true,
    });
  });
});

describe('a URL that cannot be used', () => {
  it.each([
    ['@db/s?javax.net.ssl.trustStore=/t.jks', /trustStore.*PEM wallet/],
    ['@db/s?oracle.net.ssl_version=1.3', /bears on security/],
    ['@db/s?oracle.net.authentication_services=(KERBEROS5)', /bears on security/],
    ['@db/s?oracle.jdbc.accessToken=x', /bears on security/],
    ['@db/s?internal_logon=sysdba', /bears on security/],
    ['@db/s?oracle.net.encryption_client=REQUIRED', /Native Network Encryption/],
    ['@db/s?ssl_server_dn_match=ture', /on or off/],
    ['@db/s?password="open', /key=value/],
    [descriptor('(SECURITY=(SSL_SERVER_DN_MATCH=ture))'), /on or off/],
    [descriptor('(SECURITY=(IGNORE_ANO_ENCRYPTION_FOR_TCPS=TRUE))'), /bears on security/],
    [descriptor('(SSL_SERVER_CERT_DN=x)'), /bears on security/],
    [descriptor('', '(PROTOCOL=ipc)(HOST=db)'), /tcp or tcps/],
    [descriptor('', '(PORT=1)'), /no HOST/],
    [descriptor().slice(0, -1), /malformed/],
    [`@${'(A='.repeat(2000)}`, /nested/],
    [`@${'a'.repeat(9000)}`, /longer/],
    ['@ldap://directory:389/shop,cn=OracleContext', /tcp or tcps/],
    ['@db:70000/s', /port/],
    ['@db/s)(SERVER=pooled', /must end in/],
    ['scott/hunter@2@db/s', /second @/],
    ['db/s', /must start with/],
  ])('refuses case %#', (target, reason) => {
    expect(() => parse(target)).toThrow(reason);
  });

  it('is refused without showing its password, or else suits the driver', () => {
    const seeds = fc.constantFrom(
      '@db:1521:XE',
      '@tcps://a,[::1]:2;b/shop:pooled/one?load_balance=on&ssl_server_cert_dn="CN=a"',
      descriptor('(FAILOVER=on)(RETRY_DELAY=1)(SECURITY=(MY_WALLET_DIRECTORY="/w x"))'),
      `@(DESCRIPTION_LIST=(LOAD_BALANCE=off)${descriptor().slice(1)})`,
    );
    const pieces = [
      ...'()=,;:/?&"\'\\@[] \n$é😀',
      '(X=)',
      '(X=(Y=z))',
      '(FAILOVER=(A=b))',
      '(ADDRESS_LIST=)',
    ];
    const edit = fc.tuple(fc.nat(), fc.nat(3), fc.constantFrom('', ...pieces));
    let accepted = 0;
    fc.assert(
      fc.property(seeds, fc.array(edit, { maxLength: 3 }), (seed, edits) => {
        let target = seed;
        for (const [place, cut, piece] of edits) {
          const at = 1 + (place % target.length);
          target = target.slice(0, at) + piece + target.slice(at + cut);
        }
        let url: ReturnType<typeof parse>;
        try {
          url = parse(`scott/hunter2${target}`);
        } catch (error) {
          expect(isRowlineError(error, 'config')).toBe(true);
          expect(error.message).not.toContain('hunter2');
          return;
        }
        if (!url.attributes.connectString.startsWith('(')) return;
        expect(asDriverReads(url.attributes.connectString).addresses).toHaveLength(
          url.address.split(',').length,
        );
        accepted++;
      }),
      { seed: 2, numRuns: 4000 },
    );
    expect(accepted).toBeGreaterThan(1000);
  });
});
