import { chmodSync, existsSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { fileSink, fileSource } from '@rowline/files';
import { pipe, runJob } from '@rowline/runner';
import { describe, expect, it, vi } from 'vitest';
import { batch, folder, log, read, rowsOf, sourceOf } from './support';

const ID = { id: { kind: 'integer', bits: 32 } };
const ONE = batch(ID, [[1]]);
const change = (op, table, id) => ({ op, table, rows: rowsOf(ID, [[id]]) });

describe('an export', () => {
  it('has the format of its name, and makes its folder', async () => {
    const { at, text } = folder();
    for (const name of ['a.csv', 'a.json', 'a.jsonl', 'a.tsv.gz']) {
      await pipe(
        sourceOf([batch({ a: 'text', b: 'text' }, [['x', null]])]),
        fileSink({ path: at(`out/${name}`) }),
      );
    }
    expect(text('out/a.csv')).toBe('a,b\nx,\n');
    expect(JSON.parse(text('out/a.json'))).toEqual([{ a: 'x', b: null }]);
    expect(text('out/a.jsonl')).toBe('{"a":"x","b":null}\n');
    expect(`${gunzipSync(readFileSync(at('out/a.tsv.gz')))}`).toBe('a\tb\nx\t\n');
    expect(readdirSync(at('out'))).toHaveLength(4);
  });

  it('replaces a file only when told to, and only once it is complete', async () => {
    const { dir, at, text } = folder({ 'a.csv': 'old' });
    await expect(pipe(sourceOf([ONE]), fileSink({ path: at('a.csv') }))).rejects.toMatchObject({
      kind: 'config',
      code: 'FILE_EXISTS',
    });
    const sink = fileSink({ path: at('a.csv'), overwrite: true });
    await expect(pipe(sourceOf([ONE, new Error('lost')]), sink, { log })).rejects.toThrow('lost');
    expect([readdirSync(dir), text('a.csv')]).toEqual([['a.csv'], 'old']);
    await pipe(sourceOf([ONE]), sink);
    expect(text('a.csv')).toBe('id\n1\n');
  });

  it('reports no row as written if it fails', async () => {
    const graph = [
      { id: 'in', node: sourceOf([ONE, new Error('lost')]), outputs: ['out'] },
      { id: 'out', node: fileSink({ path: folder().at('a.csv') }) },
    ];
    expect(await runJob(graph, { log })).toMatchObject({ read: 1, written: 0 });
  });

  it('leaves a file that appeared meanwhile', async () => {
    const { dir, at, text, write } = folder();
    const intrude = async () => {
      await vi.waitUntil(() => readdirSync(dir).length > 0);
      write('a.csv', 'theirs');
    };
    await expect(pipe(sourceOf([ONE, intrude]), fileSink({ path: at('a.csv') }))).rejects.toThrow('exists');
    expect([readdirSync(dir), text('a.csv')]).toEqual([['a.csv'], 'theirs']);
  });

  it('keeps the rights of the old file and a link to it, and clears away the draft of a killed job', async () => {
    const { at, text } = folder({ 'a.csv': 'old', '.rowline-99999999-0123456789ab.partial': '' });
    chmodSync(at('a.csv'), 0o600);
    symlinkSync('a.csv', at('link.csv'));
    await pipe(sourceOf([ONE]), fileSink({ path: at('link.csv'), overwrite: true }));
    expect([text('a.csv'), statSync(at('a.csv')).mode & 0o777]).toEqual(['id\n1\n', 0o600]);
    expect(lstatSync(at('link.csv')).isSymbolicLink()).toBe(true);
    expect(existsSync(at('.rowline-99999999-0123456789ab.partial'))).toBe(false);
  });

  it('saves no position, so a named job exports everything each time', async () => {
    const { at, text } = folder({ 'a.csv': 'id\n1\n' });
    const options = { jobId: 'convert', stateDir: at('state') };
    for (const name of ['1.jsonl', '2.jsonl']) {
      await pipe(fileSource({ path: at('a.csv') }), fileSink({ path: at(name) }), options);
      expect(text(name)).toBe('{"id":"1"}\n');
    }
  });
});

describe('many tables', () => {
  it('get a file each, inside the folder whatever their names', async () => {
    const { dir, at } = folder();
    const tables = [
      { name: 'a' },
      { schema: 's', name: 'b' },
      { name: 's.b' },
      { name: '../c' },
      { name: 'd' },
    ];
    const batches = [1, 2].flatMap((id) =>
      tables.map((table) => ({ changes: [change('insert', table, id)] })),
    );
    const empty = {
      changes: [{ op: 'define', table: { name: 'none', columns: ONE.changes[0].rows.columns } }],
    };
    await pipe(
      sourceOf([empty, ...batches], { namesTables: true }),
      fileSink({ path: at('{table}.parquet') }),
    );
    const names = ['%2E%2E%2Fc', 'a', 'd', 'none', 's%2Eb', 's.b'];
    expect(readdirSync(dir).sort()).toEqual(names.map((name) => `${name}.parquet`));
    for (const name of names) {
      const { rows, columns } = await read({ path: at(`${name}.parquet`) });
      expect([columns[0].name, rows]).toEqual(['id', name === 'none' ? [] : [[1], [2]]]);
    }
  });
});

describe('a stream of changes', () => {
  const traits = {
    bounded: false,
    resumable: true,
    namesTables: true,
    emits: ['upsert', 'delete', 'deleteWhere'],
  };
  const table = { schema: 's', name: 't' };
  const where = [{ column: ONE.changes[0].rows.columns[0], operator: '<', value: 5 }];
  const changes = [
    change('upsert', table, 1),
    change('delete', table, 2),
    { op: 'deleteWhere', table, where },
  ];
  const stream = sourceOf([{ changes, position: { version: 1, value: 7, label: '0/7' } }], traits);

  it('needs a file for each transaction, and says what each row is', async () => {
    const { at, text } = folder();
    const options = { once: true, stateDir: at('state') };
    await expect(pipe(stream, fileSink({ path: at('a.jsonl') }), options)).rejects.toThrow(
      'put {part} in its path',
    );
    await pipe(stream, fileSink({ path: at('out/{part}.jsonl') }), options);
    const [name, ...others] = readdirSync(at('out'));
    expect(others).toEqual([]);
    const lead = { _table: 's.t', _position: '0/7' };
    expect(
      text(`out/${name}`)
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    ).toEqual([
      { ...lead, _op: 'upsert', id: 1 },
      { ...lead, _op: 'delete', id: 2 },
      { ...lead, _op: 'deleteWhere', _where: [{ column: 'id', operator: '<', value: 5 }] },
    ]);
  });

  it('starts another CSV file at a change with more columns', async () => {
    const { at, text } = folder();
    await pipe(stream, fileSink({ path: at('out/{table}-{part}.csv') }), {
      once: true,
      stateDir: at('state'),
    });
    expect(
      readdirSync(at('out'))
        .sort()
        .map((name) => text(`out/${name}`)),
    ).toEqual([
      '_table,_op,_position,id\ns.t,upsert,0/7,1\ns.t,delete,0/7,2\n',
      expect.stringMatching(/^_table,_op,_position,_where\ns.t,deleteWhere,/),
    ]);
  });

  it('is refused without those columns', async () => {
    const sink = fileSink({ path: folder().at('{part}.csv'), changeColumns: false });
    await expect(pipe(stream, sink)).rejects.toThrow('does not accept');
  });
});
