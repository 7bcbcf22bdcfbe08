import { createHash } from 'node:crypto';
import { appendFileSync, renameSync, utimesSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { warningsOnly } from '@rowline/core';
import { fileSource } from '@rowline/files';
import { describe, expect, it } from 'vitest';
import { folder, read } from './support';

const ids = (from, to) => Array.from({ length: to - from + 1 }, (_, index) => from + index);
const csv = (from, to) =>
  `id,name\n${ids(from, to)
    .map((id) => `${id},"n\n${id}"\n`)
    .join('')}`;
const idsOf = ({ rows }) => rows.map(([id]) => Number(id));

describe('finding files', () => {
  it('reads each format by its name, plain or gzipped, in natural order', async () => {
    const { dir } = folder({
      'in/p1.csv': 'id;name\n1;a\n',
      'in/p2.CSV.GZ': gzipSync('id,name\n2,b'),
      'in/p3.tsv': 'id\tname\n3\ta,b\n',
      'in/p4.json': ' [{"id":4}]',
      'in/p5.json': '{\n"id":5}\n{"id":6}',
      'in/p10.jsonl.gz': Buffer.concat([gzipSync('{"id":7}\n'), gzipSync('{"id":8}\n')]),
      'in/p11.csv': '',
      'in/_SUCCESS': '',
      'in/notes.txt': 'not data',
    });
    expect(idsOf(await read({ path: 'in', baseDir: dir }))).toEqual(ids(1, 8));
    expect(idsOf(await read({ path: '**/*.{csv,tsv}', baseDir: dir }))).toEqual([1, 3]);
    expect(idsOf(await read({ path: `${dir}/in/p?.json` }))).toEqual([4, 5, 6]);
    await expect(read({ path: 'in/*', baseDir: dir })).rejects.toThrow('set encodingType');
    await expect(read({ path: 'in/*.parquet', baseDir: dir })).rejects.toThrow('no file matches');
  });

  it('takes a name as it stands before it takes it for a pattern', async () => {
    const { dir } = folder({ 'a[1].csv': 'id\n1\n', 'a1.csv': 'id\n2\n' });
    expect(idsOf(await read({ path: 'a[1].csv', baseDir: dir }))).toEqual([1]);
  });
});

describe('bad input', () => {
  it('is placed by file and line', async () => {
    const { dir } = folder({ 'a.csv': 'id,name\n1,a\n2\n3,c\n', 'b.csv': 'id,name\n1,a\n2,"open\n' });
    const { batches } = await read({ path: 'a.csv', baseDir: dir });
    expect(batches[0].rejects).toMatchObject([{ place: 'a.csv line 3' }]);
    expect(batches[0].changes[0].rows.locate(1)).toBe('a.csv line 4');
    await expect(read({ path: '*.csv', baseDir: dir })).rejects.toThrow(/^b\.csv: .* on line 3/);
  });

  it('includes gzip that is cut off, or expands too far', async () => {
    const spaces = gzipSync(Buffer.alloc(40 * 2 ** 20, `${' '.repeat(1023)}\n`));
    const { at } = folder({ 'cut.csv.gz': gzipSync(csv(1, 50)).subarray(0, -9), 'big.jsonl.gz': spaces });
    await expect(read({ path: at('cut.csv.gz') })).rejects.toThrow('not whole gzip data');
    await expect(read({ path: at('big.jsonl.gz'), maxExpansion: 100 }, { batches: 1 })).rejects.toThrow(
      'raise maxExpansion',
    );
  });

  it('includes gzip under another name', async () => {
    const { at } = folder({ 'a.csv': gzipSync(csv(1, 1)) });
    await expect(read({ path: at('a.csv') })).rejects.toThrow('is gzip data');
  });

  it('includes a file that grows while it is read, whose last rows are held back', async () => {
    const { at } = folder({ 'a.csv': 'id\n1\n2\n3' });
    const context = { log: warningsOnly, signal: new AbortController().signal };
    const plan = await fileSource({ path: at('a.csv') }).plan(context);
    const seen = [];
    const reading = async () => {
      for await (const { changes } of plan.parts[0].read(context, { batchRows: 1 })) {
        seen.push(...changes[0].rows.rows().flat());
        appendFileSync(at('a.csv'), '0\n');
      }
    };
    await expect(reading()).rejects.toThrow('changed while it was being read');
    expect(seen).toEqual(['1', '2']);
  });
});

describe('a position', () => {
  const records = (from, to) => ids(from, to).map((id) => JSON.stringify({ id }, null, 1));

  it('resumes after any batch, whatever the size of later ones', async () => {
    const { dir } = folder({
      'a.csv': csv(1, 7).replaceAll('"\n', '"\r\n\r\n'),
      'b.csv.gz': gzipSync(csv(8, 13)),
      'c.csv': 'id,name\n',
      'd.json': `[${records(14, 20).join(' ,\n')}]`,
      'e.json': records(21, 25).join('\n\n'),
    });
    for (let batches = 1; batches <= 15; batches++) {
      const first = await read({ path: dir }, { batchRows: 2, batches });
      const rest = await read({ path: dir }, { batchRows: 3, position: first.position });
      expect([...idsOf(first), ...idsOf(rest)]).toEqual(ids(1, 25));
      expect((await read({ path: dir }, { position: rest.position })).batches).toEqual([]);
    }
  });

  it('leaves out loaded files, also when they are touched or moved', async () => {
    const { dir, at, write } = folder({ 'a.csv': csv(1, 2), 'b.csv': csv(3, 4) });
    const { position } = await read({ path: dir });
    utimesSync(at('a.csv'), 1, 1);
    renameSync(at('b.csv'), at('moved.csv'));
    write('0.csv', csv(3, 4));
    const second = await read({ path: dir }, { position });
    expect(idsOf(second)).toEqual([3, 4]);
    expect((await read({ path: dir }, { position: second.position })).batches).toEqual([]);
  });

  it('is understood as the first release stored it', async () => {
    const { dir, at } = folder({ 'a.csv': 'id\n1\n2\n', 'b.csv': 'id\n3\n4\n' });
    const digestOf = (text) => createHash('sha256').update(text).digest('base64url').slice(0, 16);
    const loaded = {
      path: at('a.csv'),
      records: 2,
      digest: digestOf('id\n1\n2'),
      finished: { size: 7, modified: 1 },
    };
    const value = { path: at('b.csv'), records: 1, digest: digestOf('id\n3') };
    const position = { version: 1, value, pages: [Buffer.from(`${JSON.stringify(loaded)}\n`)], label: '' };
    expect(idsOf(await read({ path: dir }, { position }))).toEqual([4]);
  });

  it('remembers many files in pages', async () => {
    const { dir } = folder(Object.fromEntries(ids(1, 200).map((id) => [`${id}.csv`, csv(id, id)])));
    const { position } = await read({ path: dir }, { batches: 190 });
    expect(JSON.stringify(position.value).length).toBeLessThan(300);
    expect(idsOf(await read({ path: dir }, { position }))).toEqual(ids(191, 200));
  });

  it.each([
    ['edited', csv(1, 4).replace('2,', '9,')],
    ['longer', csv(1, 5)],
    ['shorter', csv(1, 3)],
    ['emptied', ''],
  ])('reports a loaded file that is %s, before any row', async (_, changed) => {
    const { dir, write } = folder({ 'b.csv': csv(1, 4) });
    const { position } = await read({ path: dir });
    write('a.csv', csv(0, 0));
    write('b.csv', changed);
    await expect(read({ path: dir }, { position, batches: 1 })).rejects.toThrow(/b\.csv" changed after/);
    expect(idsOf(await read({ path: dir, onChangedFile: 'SKIP' }, { position }))).toEqual([0]);
    expect((await read({ path: dir, onChangedFile: 'RELOAD' }, { position })).rows).toEqual(
      (await read({ path: dir })).rows,
    );
  });

  it('goes on in a file that was mended after the loaded rows, and not before them', async () => {
    const { dir, write } = folder({ 'a.csv': csv(1, 6) });
    const { position } = await read({ path: dir }, { batchRows: 3, batches: 1 });
    write('a.csv', csv(1, 6).replace('5,', '50,'));
    expect(idsOf(await read({ path: dir }, { position }))).toEqual([4, 50, 6]);
    write('a.csv', csv(1, 6).replace('3,', '30,'));
    await expect(read({ path: dir }, { position })).rejects.toMatchObject({ code: 'FILE_CHANGED' });
  });
});
