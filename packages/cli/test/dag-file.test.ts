// biome-ignore-all lint/suspicious/noTemplateCurlyInString: DAG files have variables of the same form
import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { COMMANDS } from '../src/dag/commands';
import { LIMITS } from '../src/dag/limits';
import { readDag } from '../src/dag/load';
import { Findings } from '../src/dag/problems';
import { workspace } from './support/command';

const sinkNode = await COMMANDS.jdbcsink();

afterEach(() => vi.restoreAllMocks());

async function read(text: string | Buffer, environment = {}) {
  const create = vi.spyOn(sinkNode, 'create');
  const findings = new Findings();
  const dag = await readDag(workspace().write('dag.yaml', text), findings, { environment });
  const problems = findings.all.map(({ line, message }) => `${line}: ${message}`);
  return { ...dag, problems, options: create.mock.lastCall?.[0] };
}

function sinkDag({ password = 'pw', options = ['tableName: t'] } = {}) {
  return `jobContext:
  otherProperties:
    db:
      username: 007
      password: ${password}
  metricTags: {}
  dlqConfig:
dag:
  - id: in
    commandName: stdin
    outputs: [out]
  - id: out
    commandName: jdbcsink
    config:
      jdbcUrl: jdbc:postgresql://localhost/shop
      credentialId: db
${options.map((option) => `      ${option}\n`).join('')}`;
}

describe('values', () => {
  test.for([
    '012345',
    '1e3',
    'no',
    'true',
    'null',
    '~',
    '0x1F',
    '1.10',
    '.inf',
    '12345678901234567890',
    'a$$b${',
  ])('the password %s stays as typed', async (password) => {
    const { options } = await read(sinkDag({ password }));
    expect(options?.credentials).toEqual({ username: '007', password });
  });

  test("a value takes its option's type", async () => {
    const { options, problems } = await read(
      sinkDag({
        options: [
          'tableName: 007',
          'schemaName: ${SCHEMA}',
          'batchSize: ${SIZE}',
          'createTable: ${CREATE:-false}',
          'writeMode: UPSERT',
          'upsertKeyColumns: [id, 2024]',
          'zeroDates: NULL',
          'timeZone: ${ZONE:-}',
          'driverClassName:',
        ],
      }),
      { SCHEMA: '10', SIZE: '10', CREATE: '' },
    );
    expect(problems).toEqual([]);
    expect(options).toStrictEqual({
      jdbcUrl: 'jdbc:postgresql://localhost/shop',
      credentials: { username: '007', password: 'pw' },
      tableName: '007',
      schemaName: '10',
      batchSize: 10,
      createTable: false,
      writeMode: 'UPSERT',
      upsertKeyColumns: ['id', '2024'],
      zeroDates: 'NULL',
    });
  });

  test('what a variable holds is neither YAML nor a template', async () => {
    const PW = "a: [b] #${HOME} $& '\n";
    const { options } = await read(sinkDag({ password: '${PW}$${PW}' }), { PW });
    expect(options?.credentials?.password).toBe(`${PW}\${PW}`);
  });

  test('a missing variable is one problem, which names it', async () => {
    const { problems } = await read(
      sinkDag({ options: ['tableName: ${constructor}', 'batchSize: ${SIZE}'] }),
    );
    expect(problems).toEqual([
      '17: the environment variable constructor is not set',
      '18: the environment variable SIZE is not set',
    ]);
  });

  test('a byte-order mark and CRLF change nothing', async () => {
    const text = sinkDag({ password: '0123', options: ['tableName: t', 'batchSize: 5'] });
    const saved = await read(`\uFEFF${text.replaceAll('\n', '\r\n')}`);
    expect(saved.problems).toEqual([]);
    expect(saved.options).toMatchObject({ batchSize: 5, credentials: { password: '0123' } });
  });

  test('own fields win over merged ones, and earlier merges over later', async () => {
    const anchors = 'x-a: &a { tableName: a, schemaName: a }\nx-b: &b { schemaName: b, batchSize: 2 }\n';
    const { options } = await read(anchors + sinkDag({ options: ['tableName: own', '<<: [*a, *b]'] }));
    expect(options).toMatchObject({ tableName: 'own', schemaName: 'a', batchSize: 2 });
  });
});

describe('problems', () => {
  test('are all reported at once, each on its line', async () => {
    const { problems } = await read(`jobContext:
  maxParalel: 2
  otherProperties:
    shop-db: { username: a, pasword: b }
dag:
  - id: read
    commandName: jdbcsource
    config:
      jdbcUrl: jdbc:postgresql://localhost/shop
      credentialId: shopdb
      qeury: SELECT 1
      fetchSize: many
    outputs: [wirte, loop]
  - id: write
    commandName: jdbcsinc
  - id: loop
    commandName: transform
    config: { module: ./missing.mjs }
    outputs: [loop, other]
  - id: other
    commandName: jdbcsink
    config: { jdbcUrl: "jdbc:postgresql://localhost/shop", tableName: t, credentialId: shop-db }
`);
    expect(problems).toEqual([
      '2: jobContext: unknown option "maxParalel" (did you mean "maxParallel"?)',
      '4: credential "shop-db" takes only username and password (did you mean "password"?)',
      '10: node "read": no credential "shopdb" in jobContext.otherProperties (did you mean "shop-db"?)',
      '11: node "read": unknown option "qeury" (did you mean "query"?)',
      expect.stringMatching(/^12: node "read": fetchSize: .*expected number/),
      '13: node "read" names an unknown node "wirte" in outputs (did you mean "write"?)',
      '15: node "write": unknown command "jdbcsinc" (did you mean "jdbcsink"?)',
      expect.stringMatching(/^18: node "loop": .*missing\.mjs/),
      '19: the DAG has a cycle: "loop" → "loop"',
    ]);
  });

  test.for([
    ['', /dag is required/],
    ['- a', /must be a mapping/],
    ['dag: []', /has no nodes/],
    [
      'dag: [{ id: a, commandName: stdin, config: 5, outputs: b }, { id: b, commandName: stdout }]',
      /"a": config must be a mapping/,
    ],
    ['dag: [5]', /a node must be a mapping/],
    [
      'dag: [{ id: a, commandName: constructor }]',
      /unknown command "constructor"; the commands are jdbcsource/,
    ],
    ['dag: []\n---\ndag: []', /^2: .*one document/],
    ['dag:\n\t- id: a', /^2: .*tab/],
    [sinkDag({ options: ['tableName: a', 'tableName: b'] }), /^18: this name is already set on line 17/],
    [sinkDag({ options: ['tableName: a', '__proto__: { a: 1 }'] }), /^18: .*unknown option "__proto__"/],
    [sinkDag({ options: ['tableName: a', 'credentials: { username: a }'] }), /^18: .*"credentialId"/],
    [sinkDag({ options: ['tableName: a', 'writeMode: UPSERT', 'createTable: true'] }), /upsertKeyColumns/],
    [Buffer.from('dag: caf\xe9', 'latin1'), /cannot read the file.*utf-8/],
  ] as const)('malformed file %#', async ([text, expected]) => {
    expect((await read(text)).problems).toEqual([expect.stringMatching(expected)]);
  });

  test.for([
    '*hunter2',
    '&hunter2',
    '!hunter2',
    '@hunter2',
    '|hunter2',
    '"hunter2',
    '"\\hunter2"',
    'a: hunter2',
    '[hunter2]',
    '{hunter2}',
    '#hunter2',
  ])('the unquoted password %s is refused without being shown', async (password) => {
    const { problems } = await read(sinkDag({ password }));
    expect(problems).not.toEqual([]);
    expect(problems.join()).not.toContain('unter2');
  });

  test('no slip of one character shows a password', async () => {
    const texts = [
      sinkDag({ password: 'hunter2' }),
      sinkDag().replace(/db:\n.*\n.*/, 'db: { username: a, password: hunter2 }'),
    ];
    const slip = fc.constantFrom('', ...' \n\t:,"\'{}[]*&!|>#-?%@');
    await fc.assert(
      fc.asyncProperty(
        fc.constantFrom(...texts),
        fc.nat(50),
        slip,
        fc.nat(1),
        async (text, offset, typed, lost) => {
          const at = text.indexOf('db:') + offset;
          const { problems } = await read(text.slice(0, at) + typed + text.slice(at + lost));
          expect(problems.join()).not.toMatch(/hunt|ter2/);
        },
      ),
      { seed: 1, numRuns: 200 },
    );
  });
});

describe('limits', () => {
  const doubling = Array.from({ length: 25 }, (_, n) => `x-${n + 1}: &a${n + 1} [*a${n}, *a${n}]\n`).join('');
  const chain = Array.from({ length: 40 }, (_, n) => `x-${n + 1}: &a${n + 1} [*a${n}]\n`).join('');

  test.for([
    ['size', `#${'x'.repeat(LIMITS.bytes)}`, /limit of 1 MiB/],
    ['nesting', `dag: ${'['.repeat(40)}${']'.repeat(40)}`, /nesting is deeper/],
    ['nesting past the stack', `dag: ${'['.repeat(9000)}${']'.repeat(9000)}`, /nesting is deeper/],
    ['nesting through aliases', `x-0: &a0 x\n${chain}`, /nesting is deeper/],
    ['aliases', `x-a: &a x\ndag: [${'*a ,'.repeat(LIMITS.aliases + 1)}]`, /2000 aliases/],
    ['aliases that multiply', `x-0: &a0 x\n${doubling}`, /100000 values/],
  ] as const)('%s', async ([, text, expected]) => {
    expect((await read(text)).problems).toEqual([expect.stringMatching(expected)]);
  });
});
