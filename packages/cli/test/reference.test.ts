import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { Ajv } from 'ajv';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { EXAMPLES, FILE_EXAMPLE } from '../reference/examples';
import { dagJsonSchema } from '../reference/json-schema';
import { filePage, nodePage } from '../reference/pages';
import { COMMANDS } from '../src/dag/commands';
import { loadDag } from '../src/dag/load';
import { workspace } from './support/command';

const PAGES = fileURLToPath(new URL('../../../docs/reference/', import.meta.url));
const SCHEMA = fileURLToPath(new URL('../dag.schema.json', import.meta.url));
const definitions = await Promise.all(Object.values(COMMANDS).map((load) => load()));
const schema = dagJsonSchema(definitions);
const validate = new Ajv({ strictTypes: false }).compile(schema);
const fitsSchema = (dag: string) => validate(parse(dag, { merge: true }));

describe('generated files are current; `pnpm --filter @rowline/cli reference` rewrites them', () => {
  test.for(definitions.map((each) => [each.command, each] as const))('%s.md', async ([, definition]) => {
    const page = nodePage(definition, EXAMPLES[definition.command]);
    await expect(page).toMatchFileSnapshot(`${PAGES}${definition.command}.md`);
  });

  test('dag-file.md', () => expect(filePage(definitions)).toMatchFileSnapshot(`${PAGES}dag-file.md`));

  test('dag.schema.json', () => expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(SCHEMA));

  test('no page outlives its node', () => {
    const expected = [
      'dag-file',
      'polling',
      'state',
      'sync',
      'following-a-log',
      'verify',
      ...Object.keys(COMMANDS),
    ].map((name) => `${name}.md`);
    expect(readdirSync(PAGES).filter((name) => !expected.includes(name))).toEqual([]);
  });
});

test.for(Object.entries({ ...EXAMPLES, file: FILE_EXAMPLE }))(
  'the %s example loads',
  async ([name, example]) => {
    const file = workspace(example.modules).write('dag.yaml', example.dag);
    const { nodes } = await loadDag(file, { environment: { SHOP_PASSWORD: 'x' } });
    expect(nodes.map(({ command }) => command)).toContain(name === 'file' ? 'jdbcsink' : name);
    expect(fitsSchema(example.dag), JSON.stringify(validate.errors)).toBe(true);
  },
);

test('the transform example does what its page says', async () => {
  const { dag, modules } = EXAMPLES.transform;
  const input = '{"id":1,"email":"a@example.com"}\n{"id":2,"email":"b@shop.test"}\n';
  const { records } = await workspace({ ...modules, 'dag.yaml': dag }).run(['run', 'dag.yaml'], { input });
  expect(records).toEqual([{ id: 2 }]);
});

test.for([
  ['an unknown option', 'pollIntervalMs', 'pollInterval'],
  ['a value of the wrong type', '2000', 'soon'],
  ['an unknown command', 'stdout', 'printer'],
  ['a missing option', /jdbcUrl: .*/, ''],
] as const)('the JSON Schema refuses %s', ([, from, to]) => {
  expect(fitsSchema(EXAMPLES.jdbcsource.dag.replace(from, to))).toBe(false);
});

test('the DAGs in the manifests load', async () => {
  const manifest = readFileSync(new URL('../../../deploy/dags.yaml', import.meta.url), 'utf8');
  const environment = { SOURCE_PASSWORD: 'x', TARGET_PASSWORD: 'y' };
  const sources = [];
  for (const [name, dag] of Object.entries<string>(parse(manifest).data)) {
    const { nodes } = await loadDag(workspace().write(name, dag), { environment });
    sources.push(nodes[0]?.node);
  }
  expect(sources).toMatchObject([
    { bounded: true, partitionColumn: 'id' },
    { bounded: false, partitionColumn: 'id' },
  ]);
});
