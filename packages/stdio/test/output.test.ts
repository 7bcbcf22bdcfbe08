import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Writable } from 'node:stream';
import { setImmediate as tick } from 'node:timers/promises';
import { stdoutSink } from '@rowline/stdio';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { batch, commit, context, read, SEED, write } from './support';

const CSV = { encodingType: 'CSV' };
const ONE = batch({ a: 'integer' }, [[1]]);
const TYPED = batch(
  { id: 'integer', at: 'timestamptz', note: 'text', x: 'float', sum: 'decimal', raw: 'binary', doc: 'json' },
  [
    [-9007199254740993n, '2026-07-23T14:02:11.123456Z', 'a"b', -0.1, '-1.50', Buffer.of(251), '{"n":\n1.0}'],
    [null, null, '', Number.NaN, 'NaN', null, '-1'],
  ],
);

describe('JSON', () => {
  it('writes each type in its exact form', async () => {
    expect((await write([TYPED])).split('\n')).toEqual([
      '{"id":-9007199254740993,"at":"2026-07-23T14:02:11.123456Z","note":"a\\"b","x":-0.1,"sum":-1.50,"raw":"+w==","doc":{"n": 1.0}}',
      '{"id":null,"at":null,"note":"","x":"NaN","sum":"NaN","raw":null,"doc":-1}',
      '',
    ]);
  });

  it('writes an array, also of nothing', async () => {
    const array = { encodingType: 'JSON_ARRAY' };
    expect(await write([batch({}, []), ONE, ONE], array)).toBe('[\n{"a":1},\n{"a":1}\n]\n');
    expect(await write([], array)).toBe('[]\n');
  });

  it('names the cell that has no JSON form', async () => {
    await expect(write([batch({ a: 'dynamic' }, [[1], [new Map()]])])).rejects.toMatchObject({
      kind: 'row',
      details: { row: 1, column: 'a' },
    });
  });
});

describe('CSV', () => {
  it('keeps NULL apart from the empty string, and numbers untouched', async () => {
    expect(await write([TYPED], CSV)).toBe(
      'id,at,note,x,sum,raw,doc\n' +
        '-9007199254740993,2026-07-23T14:02:11.123456Z,"a""b",-0.1,-1.50,\'+w==,"{""n"":\n1.0}"\n' +
        ',,"",NaN,NaN,,-1\n',
    );
  });

  it('escapes formulas in cells and in the header, unless told not to', async () => {
    const formulas = batch({ '=h': 'text' }, [['=1+1'], ['-1'], ["'@x"], ["'x"], ['a;=1']]);
    expect(await write([formulas], CSV)).toBe("'=h\n'=1+1\n'-1\n''@x\n'x\n\"a;=1\"\n");
    expect(await write([formulas], { ...CSV, escapeFormulas: false })).toContain('=h\n=1+1\n-1\n');
  });

  it('reads back as the same rows, whatever the text and the chunk boundaries', async () => {
    const unit = fc.constantFrom(...',;|\t\r\n"\' =-@1é😀', '\\N', 'x');
    const cell = fc.option(fc.string({ unit, maxLength: 5 }), { freq: 3 });
    const table = fc
      .integer({ min: 1, max: 3 })
      .chain((width) => fc.array(fc.array(cell, { minLength: width, maxLength: width }), { minLength: 1 }));
    const sizes = fc.array(fc.integer({ min: 1, max: 20 }), { minLength: 1 });
    await fc.assert(
      fc.asyncProperty(table, fc.constantFrom(',', ';', '\t'), sizes, async (rows, delimiter, sizes) => {
        const types = Object.fromEntries(rows[0].map((_, index) => [`-c${index}`, 'text']));
        const back = await read(
          await write([batch(types, rows)], { ...CSV, delimiter }),
          { ...CSV, quote: '"' },
          { sizes },
        );
        expect(back.rows).toEqual(rows);
        expect(Object.keys(back.records[0])).toEqual(Object.keys(types));
      }),
      { ...SEED, numRuns: 1000 },
    );
  });

  it('follows columns by name, and stops rather than drop a new one', async () => {
    const [first, later] = [batch({ a: 'text', b: 'text' }, [['1', '2']]), batch({ b: 'text' }, [['3']])];
    expect(await write([first, later], CSV)).toBe('a,b\n1,2\n,3\n');
    await expect(write([later, first], CSV)).rejects.toMatchObject({ code: 'COLUMNS_CHANGED' });
    expect(await write([later, first], { ...CSV, columns: 'a, b' })).toBe('a,b\n,3\n1,2\n');
  });

  it('writes the header of an empty result', async () => {
    expect(await write([batch({ a: 'text' }, [])], CSV)).toBe('a\n');
  });
});

describe('the stream', () => {
  it('resolves a write only once the stream has taken it', async () => {
    const held = [];
    const stream = new Writable({ write: (_chunk, _encoding, done) => held.push(done) });
    const writer = await stdoutSink({}, stream).open(context());
    const writing = commit(writer, [ONE]);
    expect(await Promise.race([writing, tick('waiting')])).toBe('waiting');
    held[0]();
    expect(await writing).toEqual({ written: 1, skipped: 0, rejects: [] });
  });

  it('stops waiting on abort', async () => {
    const stop = new AbortController();
    const writer = await stdoutSink({}, new Writable({ write() {} })).open(context(stop.signal));
    const writing = commit(writer, [ONE]);
    await tick();
    stop.abort(new Error('stopped'));
    await expect(writing).rejects.toThrow('stopped');
  });

  it('reports a pipe that its reader closed', async () => {
    const reader = spawn(process.execPath, ['-e', 'process.stdin.once("data", () => process.exit())']);
    const exited = once(reader, 'exit');
    const writer = await stdoutSink({}, reader.stdin).open(context());
    const large = batch({ a: 'text' }, [['x'.repeat(4_000_000)]]);
    await expect(commit(writer, [large, large])).rejects.toMatchObject({
      code: 'PIPE_CLOSED',
    });
    await writer.close();
    await exited;
  });
});
