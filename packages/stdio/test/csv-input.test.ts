import { converter } from '@rowline/core';
import { describe, expect, it } from 'vitest';
import { read } from './support';

const csv = (input, options = {}, how = {}) => read(input, { encodingType: 'CSV', ...options }, how);
const CLEAN = 'id,name,amount\n1,Zoë,2.5\n2,Bo,1234.75\n';

/** The last column, as a decimal column would take it. */
async function amounts(input, options = {}) {
  const { batches, rows, rejects } = await csv(input, options);
  expect(rejects).toEqual([]);
  const convert = converter(batches[0].data.columns.at(-1).type, { kind: 'decimal' });
  return rows.map((row) => convert(row.at(-1)));
}

describe('files as people save them', () => {
  it.each([
    ['a byte-order mark', `\ufeff${CLEAN}`],
    ['UTF-16 LE', Buffer.from(`\ufeff${CLEAN}`, 'utf16le')],
    ['UTF-16 BE', Buffer.from(`\ufeff${CLEAN}`, 'utf16le').swap16()],
    ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
    ['CR', CLEAN.replaceAll('\n', '\r')],
    ['no last line break', CLEAN.trim()],
    ['blank rows', `\n${CLEAN.replaceAll('\n', '\n\n,,\n  \n')}`],
    ['tabs', CLEAN.replaceAll(',', '\t')],
    ['decimal commas', 'id;name;amount\n1;Zoë;2,5\n2;Bo;1.234,75\n'],
    ['a sep line', `sep=:\n${CLEAN.replaceAll(',', ':')}`],
    ['a title', `Sales\n\n${CLEAN}`],
    ['a padded title', `Sales,,\nMade on,2026-07-23,\n,,\n${CLEAN}`],
    ['a title with a comma', 'Sales, July\nid;name;amount\n1;Zoë;2,5\n2;Bo;1234,75\n'],
    ['spaces in the header', CLEAN.replace('id,name,', ' id , "name" ,')],
    ['a space after every comma', CLEAN.replaceAll(',', ', ')],
    ['a space before every unquoted cell', CLEAN.replaceAll(',', ', ').replace(' Bo', '"Bo"')],
    ['empty columns', CLEAN.replace(/^(.+)$/gm, ',$1,,')],
    ['quotes everywhere', CLEAN.replace(/[^,\n]+/g, '"$&"')],
  ])('reads %s', async (_name, input) => {
    const { records } = await csv(input, {}, { sizes: [1] });
    expect(records.map(({ id, name }) => [id, name])).toEqual([
      ['1', 'Zoë'],
      ['2', 'Bo'],
    ]);
    expect(await amounts(input)).toEqual(['2.5', '1234.75']);
  });

  it('takes the header from skipLines, whatever is above it', async () => {
    const { records, places } = await csv('"a,b,c\nx,y,z\nid,n\n1,2', { skipLines: 2 });
    expect([records, places]).toEqual([[{ id: '1', n: '2' }], ['line 4']]);
  });

  it('is not misled by delimiters in text', async () => {
    expect((await csv('a,b\n1,x;y;z\n2,p;q;r')).rows).toEqual([
      ['1', 'x;y;z'],
      ['2', 'p;q;r'],
    ]);
  });

  it('decodes the encoding that it is given', async () => {
    const input = Buffer.from('a\n\x80\xe9', 'latin1');
    expect((await csv(input, { encoding: 'windows-1252' })).rows).toEqual([['€é']]);
  });
});

describe('cells', () => {
  it('keeps NULL, the empty string, spaces, quotes and line breaks', async () => {
    const { rows, places } = await csv('a,b\r\n,""\r\n"x\r\n""y""", 5" disk\r\n1,2', {}, { sizes: [1] });
    expect(rows).toEqual([
      [null, ''],
      ['x\r\n"y"', ' 5" disk'],
      ['1', '2'],
    ]);
    expect(places).toEqual(['line 2', 'line 3', 'line 5']);
  });

  it('keeps a leading space unless the whole file has them', async () => {
    expect((await csv('a, b\n1, x\n2,y')).rows.map((row) => row[1])).toEqual([' x', 'y']);
    expect((await csv('a, b\n1,  x\n2, ')).rows.map((row) => row[1])).toEqual([' x', null]);
  });

  it('rejects rows that do not fit the header', async () => {
    const { rows, rejects } = await csv('a,b\n1\n1,2,3\n"x"y,2\n1,2,\n3,4');
    expect(rows).toEqual([
      ['1', '2'],
      ['3', '4'],
    ]);
    expect(rejects.map(({ place }) => place)).toEqual(['line 2', 'line 3', 'line 4']);
    expect((await csv('a,,b\n1,2,3')).rejects[0].error).toContain('no name');
  });

  it('gives the columns of a file with no rows, and nothing for an empty one', async () => {
    expect((await csv('a,b\n')).batches[0].data.columns).toHaveLength(2);
    expect((await csv('\n')).batches).toEqual([]);
  });
});

describe('what is ambiguous or undecodable', () => {
  it.each(['a,b\nx,"1,234"', 'a,b\nx,"1,234"\ny,2.5', 'a;b\nx;1,234', 'a;b\nx;1.234', 'a;b\n1,5;1.234'])(
    'refuses the number in %j',
    async (input) => {
      await expect(amounts(input)).rejects.toThrow('decimalSeparator');
    },
  );

  it('reads it once an option or its column settles it', async () => {
    expect(await amounts('a,b\nx,1.234')).toEqual(['1.234']);
    expect(await amounts('a,b\nx,"1,234"', { decimalSeparator: '.' })).toEqual(['1234']);
    expect(await amounts('a;b\nx;1,234\ny;1.234\nz;2,5')).toEqual(['1.234', '1234', '2.5']);
    expect(await amounts('a;b\nx;1.234\ny;2.5')).toEqual(['1.234', '2.5']);
  });

  it.each([
    ['a,b;c\n1,2;3', 'set delimiter'],
    ['a,a\n1,2', 'twice'],
    ['a,b\n1,"2\n3,4\n', 'inside a quoted cell'],
    ['"a,b\n1,2\n', 'no complete CSV header'],
    [Buffer.from(CLEAN, 'latin1'), 'line 2 is not valid utf-8 text; set encoding'],
    [Buffer.from(`a\n${'x\n'.repeat(40_000)}é`, 'latin1'), 'line 40002 is not valid'],
    [Buffer.from(CLEAN, 'utf16le'), 'set encoding'],
    [Buffer.from(`\ufeff${CLEAN}`, 'utf16le').subarray(0, -1), 'not valid utf-16le'],
  ])('stops at input %#', async (input, message) => {
    await expect(csv(input)).rejects.toThrow(message);
  });
});
