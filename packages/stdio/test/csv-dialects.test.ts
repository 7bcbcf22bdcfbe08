import { converter } from '@rowline/core';
import { describe, expect, it } from 'vitest';
import { batch, read, write } from './support';

const CSV = { encodingType: 'CSV' };

/** The rows, which must be the same however the input is cut, with none refused. */
async function rowsOf(input, options = {}) {
  const whole = await read(input, { ...CSV, ...options });
  expect(whole.rejects).toEqual([]);
  expect((await read(input, { ...CSV, ...options }, { sizes: [1] })).rows).toEqual(whole.rows);
  return whole.rows.map((row) => row.map((cell) => cell ?? '<null>').join('|'));
}

const namesOf = async (input, options = {}) =>
  Object.keys((await read(input, { ...CSV, ...options })).records[0]);
/** More than the start of a file, from which its dialect is chosen. */
const filler = (line) => line.repeat(80_000 / line.length);

describe('a file with no header', () => {
  it.each([
    '1,ann\n2,bo\n',
    '1,ann\n',
    'ann,2026-07-23\nbo,2026-07-24\n',
    'ann;\\N;true\nbo;5;false\n',
    'ann,ann@example.com\nbo,bo@example.com\n',
    'ann,Paris\nbo,Paris\n',
    '1,,\n2,a,b\n',
    '2025,2026\n2024,2023\n',
  ])('is noticed in %j', async (input) => {
    await expect(rowsOf(input)).rejects.toThrow('set header to false if it is a row, or else to true');
  });

  it('is not suspected for years as names, or for a number among names', async () => {
    expect(await namesOf('country,2025,2026\nFrance,1.5,2\n')).toHaveLength(3);
    expect(await namesOf('id,360\n1,2\n')).toHaveLength(2);
    expect(await rowsOf('0,1\n5,6\n', { header: true })).toEqual(['5|6']);
  });

  it('gives every record as a row, under numbered or given names', async () => {
    expect(await rowsOf('1;;\n2;a;b\n1;;\n', { header: false })).toEqual([
      '1|<null>|<null>',
      '2|a|b',
      '1|<null>|<null>',
    ]);
    expect(await namesOf('1,a\n', { header: false })).toEqual(['column1', 'column2']);
    expect(await namesOf('1,a\n', { header: false, columns: 'id,name' })).toEqual(['id', 'name']);
    await expect(rowsOf('1,a\n', { header: false, columns: 'id' })).rejects.toThrow('columns has 1 names');
  });
});

describe('NULL', () => {
  it('is a bare \\N, and not a quoted one', async () => {
    expect(await rowsOf('a,b\n1,\\N\n2,"\\N"\n3,\n\\N,\\N\n')).toEqual([
      '1|<null>',
      '2|\\N',
      '3|<null>',
      '<null>|<null>',
    ]);
  });

  it('is what nullText says, and nothing else', async () => {
    const input = 'a,b\nx,NA\ny,"NA"\nz,\nw,\\N\n';
    expect(await rowsOf(input, { nullText: 'NA' })).toEqual(['x|<null>', 'y|NA', 'z|', 'w|\\N']);
    expect(await rowsOf(input, { nullText: ['NA', ''] })).toContain('z|<null>');
  });

  it('is NA or NULL in a column of numbers or dates, and not in one of text', () => {
    for (const to of [{ kind: 'integer', bits: 32 }, { kind: 'float', bits: 64 }, { kind: 'date' }]) {
      expect(['NA', 'NULL'].map(converter({ kind: 'spelled' }, to))).toEqual([null, null]);
    }
    expect(converter({ kind: 'spelled' }, { kind: 'text' })('NA')).toBe('NA');
    expect(converter({ kind: 'spelled' }, { kind: 'json' })('null')).toBe('null');
  });

  it('is written as nullText says, apart from text that looks like it', async () => {
    const rows = batch({ a: 'text', b: 'text' }, [[null, 'NA']]);
    expect(await write([rows], { ...CSV, nullText: 'NA', header: false })).toBe('NA,"NA"\n');
  });
});

describe('a tab-separated file that never quotes', () => {
  const titles = '1\t"Best of\n2\tplain\n3\tsingle 7"\n';

  it('is refused where its lines could be one row, wherever they come', async () => {
    await expect(rowsOf(`id\ttitle\n${titles}`)).rejects.toThrow('the 3 lines from line 2 could be one row');
    await expect(read(`id\ttitle\n${filler('0\tx\n')}${titles}`, CSV)).rejects.toThrow('set quote');
    await expect(rowsOf('title\n"Best of\nplain\nsingle 7"\n', { delimiter: '\t' })).rejects.toThrow(
      'set quote',
    );
  });

  it('is read as quote says', async () => {
    expect(await rowsOf(`id\ttitle\n${titles}`, { quote: '' })).toEqual([
      '1|"Best of',
      '2|plain',
      '3|single 7"',
    ]);
    expect(await rowsOf(`id\ttitle\n${titles}`, { quote: '"' })).toHaveLength(1);
  });

  it('is recognised by quotes that no quoting would write', async () => {
    expect(await rowsOf('id\ttitle\n1\t"Best of\n2\tplain\n')).toEqual(['1|"Best of', '2|plain']);
    expect(await rowsOf('id\ttitle\n1\t"Weird" Al\n')).toEqual(['1|"Weird" Al']);
    await expect(rowsOf('id\ttitle\n1\t"Heroes"\n2\t7" single\n')).rejects.toThrow('set quote');
  });

  it('is not suspected where quotes hold tabs, quotes and lines', async () => {
    expect(await rowsOf('id\tnote\n1\t"a\tb"\n2\t"a ""b"""\n3\t"a\nb"\n')).toEqual([
      '1|a\tb',
      '2|a "b"',
      '3|a\nb',
    ]);
  });

  it('has the escapes of a dump if it has \\N', async () => {
    const dump = 'id\tnote\n1\t\\N\n2\t\n3\ta\\tb\\nc\\\\N\n4\tx\\\ny\\\tz\n5\t"open\n';
    expect(await rowsOf(dump)).toEqual(['1|<null>', '2|', '3|a\tb\nc\\N', '4|x\ny\tz', '5|"open']);
    expect(await rowsOf('id\tnote\n1\t\\N\n2\tAC\\DC\\tour\n')).toEqual(['1|<null>', '2|AC\\DC\\tour']);
  });
});

describe('a header that comes again', () => {
  it('is skipped, also with a byte-order mark or other quotes', async () => {
    const input = 'id,name\n1,a\nid,name\n2,b\n\ufeff"id","name"\r\n3,c\n"id","name"\nid,other\n';
    expect(await rowsOf(input, { header: true })).toEqual(['1|a', '2|b', '3|c', 'id|other']);
    expect(await rowsOf('id,name\n1,a\nid,name\n', { repeatedHeader: 'KEEP' })).toEqual(['1|a', 'id|name']);
  });

  it('is refused if its order differs, or if it could be a value', async () => {
    await expect(rowsOf('a,b\n1,2\nb,a\n3,4\n', { header: true })).rejects.toThrow(
      'line 3 is a header with the columns in another order',
    );
    await expect(rowsOf('word\nx\nword\n')).rejects.toThrow('set repeatedHeader');
    expect(await rowsOf('word\nx\nword\n', { repeatedHeader: 'SKIP' })).toEqual(['x']);
  });

  it('is not what a row that equals the header is written as', async () => {
    expect(await rowsOf(await write([batch({ a: 'text', b: 'text' }, [['a', 'b']])], CSV))).toEqual(['a|b']);
    expect(await rowsOf(await write([batch({ a: 'text' }, [['a']])], CSV))).toEqual(['a']);
  });
});

describe('quotes escaped with a backslash', () => {
  it('are recognised, and a path that ends in one is not taken for them', async () => {
    expect(await rowsOf('id,note\n1,"say \\"hi\\", \\\\o/"\n2,"7\\""\n')).toEqual([
      '1|say "hi", \\o/',
      '2|7"',
    ]);
    expect(await rowsOf('dir,n\n"C:\\tmp\\",1\n"D:\\\\",2\n')).toEqual(['C:\\tmp\\|1', 'D:\\\\|2']);
  });

  it('name the option if they come late', async () => {
    const input = `id,note\n${filler('0,x\n')}1,"say \\"hi\\""\n`;
    expect((await read(input, CSV)).rejects[0].error).toContain('set escape');
    expect((await read(input, { ...CSV, escape: '\\' })).rows.at(-1)).toEqual(['1', 'say "hi"']);
  });

  it('may be other quotes', async () => {
    expect(await rowsOf("id,note\n1,'it''s, \"x\"'\n", { quote: "'" })).toEqual(['1|it\'s, "x"']);
  });
});

describe('a first column with no name', () => {
  it('is left out if it counts the rows, and kept if it labels them', async () => {
    expect(await rowsOf(',a,b\n0,x,1\n1,y,2\n,a,b\n0,z,3\n')).toEqual(['x|1', 'y|2', 'z|3']);
    expect(await rowsOf('"","a"\n"1","x"\n"2","y"\n')).toEqual(['x', 'y']);
    expect(await namesOf(',a\n2026-07-23,x\n')).toEqual(['column1', 'a']);
    expect(await namesOf(',a\n0,x\n', { columns: 'n,a' })).toEqual(['n', 'a']);
  });
});
