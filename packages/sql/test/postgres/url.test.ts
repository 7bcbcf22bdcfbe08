import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseUrl } from '../../src/dialects/postgres/connection/url';

const login = { username: 'u', password: 'p' };
const local = [{ host: 'localhost', port: 5432 }];

test.each([
  ['jdbc:postgresql:shop', { hosts: local, database: 'shop', sslMode: 'prefer' }],
  ['jdbc:postgresql://', { hosts: local, database: 'u' }],
  ['jdbc:postgresql:///', { hosts: local, database: 'u' }],
  [
    'jdbc:postgresql://[::1]:6432,b/a+b%2Fc',
    {
      hosts: [
        { host: '::1', port: 6432 },
        { host: 'b', port: 5432 },
      ],
      database: 'a b/c',
    },
  ],
  ['jdbc:postgresql://h/d?user=x&password=a%26b+c=', { user: 'x', password: 'a&b c=' }],
  ['jdbc:postgresql://h/d?ssl', { sslMode: 'verify-full' }],
  ['jdbc:postgresql://h/d?ssl=false', { sslMode: 'prefer' }],
  [
    'jdbc:postgresql://h/d?ssl=true&sslfactory=org.postgresql.ssl.NonValidatingFactory',
    { sslMode: 'require' },
  ],
  ['jdbc:postgresql://h/d?currentSchema=a+b&reWriteBatchedInserts=true', { options: '-c search_path=a\\ b' }],
  [
    'postgres://x:a+b%40@h:1/d?sslmode=require',
    { user: 'x', password: 'a+b@', sslMode: 'require', hosts: [{ host: 'h', port: 1 }] },
  ],
  [
    'postgresql:///d?host=/run/postgresql&target_session_attrs=read-write',
    { hosts: [{ host: '/run/postgresql', port: 5432 }], serverType: 'primary' },
  ],
])('reads %s', (url, expected) => {
  expect(parseUrl(url, login)).toMatchObject(expected);
});

test.each([
  ['jdbc:postgresql://h', /must look like/],
  ['jdbc:postgresql://u:hunter2@h/d', /cannot hold user:password/],
  ['jdbc:postgresql://h/d;password=hunter2', /after \?/],
  ['jdbc:postgresql://h:hunter2/d', /port/],
  ['jdbc:postgresql://h/d?password=hunter2%', /percent escape/],
  ['jdbc:postgresql://h/d?sslMode=require', /"sslMode", which bears on security/],
  ['jdbc:postgresql://h/d?socketFactory=x', /bears on security/],
  ['jdbc:postgresql://h/d?gssEncMode=require', /gssEncMode must be/],
  ['postgres://u:hunter2/x@h/d', /percent-encoded/],
])('refuses %s', (url, message) => {
  expect(() => parseUrl(url, login)).toThrow(message);
  expect(() => parseUrl(url, login)).not.toThrow(/hunter2/);
});

test('any text is a URL or a clear refusal', () => {
  const pieces = [
    '//',
    '/',
    ':',
    '@',
    '?',
    '&',
    '=',
    '%',
    '%2',
    '[',
    ']',
    ',',
    '+',
    'h',
    '5432',
    'ssl',
    'port',
    '\n',
  ];
  const urls = fc.tuple(
    fc.constantFrom('jdbc:postgresql:', 'postgres://'),
    fc.array(fc.constantFrom(...pieces)),
  );
  const isHandled = ([scheme, parts]) => {
    try {
      return parseUrl(scheme + parts.join(''), login).hosts.every(({ port }) => port > 0);
    } catch (error) {
      return error.code === 'BAD_URL';
    }
  };
  fc.assert(fc.property(urls, isHandled), { seed: 3, numRuns: 5000 });
});
