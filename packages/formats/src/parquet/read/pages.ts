import { brotliDecompressSync, crc32, gunzipSync } from 'node:zlib';
import type { Value } from '@rowline/core';
import type { ByteWriter } from '@rowline/core/internal';
import type { ColumnMetaData, Compressors, DecodedArray, PageHeader, SchemaTree } from 'hyparquet';
import { parquetHeader } from 'hyparquet/src/column.js';
import { decompressPage, readDataPage, readDataPageV2 } from 'hyparquet/src/datapage.js';
import { readPlain } from 'hyparquet/src/plain.js';
import { isFlatColumn } from 'hyparquet/src/schema.js';
import type { ColumnDecoder } from 'hyparquet/src/types.js';
import { compressors, decompressZstd } from 'hyparquet-compressors';
import type { RandomAccess } from '../../format';
import { badInput } from '../../input/errors';
import type { LeafType } from './leaf-types';
import { readPlainBytes, type StoredPage, viewOf } from './plain-bytes';

const MEBIBYTE = 1024 * 1024;
/** Writers aim for 1 MiB, and DuckDB for 100 MiB at most. */
const LARGEST_PAGE_BYTES = 256 * MEBIBYTE;
const MOST_PAGE_VALUES = 16 * MEBIBYTE;
/** A header is a few dozen bytes, unless it holds long values as statistics. */
const HEADER_WINDOWS = [4096, 16 * MEBIBYTE];

/** None may make more than the page's header declares, which is what the limits are checked against. */
const CODECS: Compressors = {
  ...compressors,
  GZIP: (input, length) => gunzipSync(input, { maxOutputLength: Math.max(length, 1) }),
  BROTLI: (input, length) => brotliDecompressSync(input, { maxOutputLength: Math.max(length, 1) }),
  ZSTD: (input, length) => decompressZstd(input, new Uint8Array(length)),
};

/** A column that holds values, and not other columns. */
export interface Leaf extends LeafType {
  /** From the root of the schema to itself. */
  readonly path: readonly SchemaTree[];
}

export interface Page {
  /** Counts nulls and empty lists too. */
  readonly entries: number;
  /** Empty if every entry has a value. */
  readonly definitionLevels: ArrayLike<number>;
  readonly repetitionLevels: ArrayLike<number>;
  /** Roughly the bytes that one value takes once it is decoded. */
  readonly valueBytes: number;
  /** The cell of a value that is there, counted from 0. */
  cell(index: number): Value;
  /** Writes that cell's text, if that is quicker than making the cell. */
  print?(index: number, out: ByteWriter): boolean;
}

/** The data pages of one column of one row group, read from the file one at a time. */
export async function* readPages(
  file: RandomAccess,
  leaf: Leaf,
  chunk: ColumnMetaData,
  onUnpack: (bytes: number) => void,
): AsyncGenerator<Page, void> {
  const { element } = leaf.path.at(-1) as SchemaTree;
  const { type, codec } = chunk;
  const decoder = { type, element, schemaPath: leaf.path, codec, compressors: CODECS } as ColumnDecoder;
  const toCell = leaf.cell as (stored: unknown) => Value;
  let dictionary: Dictionary | undefined;
  let at = firstPageOf(chunk);
  for (let left = Number(chunk.num_values); left > 0; ) {
    const { header, size } = await readHeader(file, at);
    const entries = checkedEntries(header);
    onUnpack(header.uncompressed_page_size);
    const body = await file.read(at + size, header.compressed_page_size);
    at += size + header.compressed_page_size;
    if (body.length < header.compressed_page_size) throw new Error('a page is cut off');
    if (header.crc !== undefined && crc32(body) !== header.crc >>> 0)
      throw new Error('a page fails its checksum');
    const { data_page_header: first, data_page_header_v2: second } = header;
    if (header.dictionary_page_header) {
      const reader = {
        view: viewOf(decompressPage(body, header.uncompressed_page_size, codec, CODECS)),
        offset: 0,
      };
      dictionary = dictionaryOf(readPlain(reader, type, entries, element.type_length), toCell);
    } else if (first || second) {
      const { stored, ...levels } = readStored(header, body, decoder);
      const lookUp = (first ?? second)?.encoding.endsWith('_DICTIONARY') ? dictionary : undefined;
      const read = (lookUp?.cell ?? toCell) as typeof toCell;
      const cell = (index: number): Value => read(stored(index) ?? missingValue());
      const printStored = lookUp ? undefined : (leaf.print as Printer | undefined);
      left -= entries;
      yield {
        ...levels,
        entries,
        cell,
        print: printStored && ((index, out) => printStored(stored(index) ?? missingValue(), out)),
        valueBytes: lookUp?.widest ?? header.uncompressed_page_size / entries,
      };
    }
  }
}

function readStored(header: PageHeader, body: Uint8Array, decoder: ColumnDecoder): StoredPage {
  const { data_page_header: first, data_page_header_v2: second } = header;
  const { type, element, schemaPath, codec } = decoder;
  const unpack = (bytes: Uint8Array, size: number): Uint8Array => decompressPage(bytes, size, codec, CODECS);
  if (type === 'BYTE_ARRAY' && (first ?? second)?.encoding === 'PLAIN' && isFlatColumn(schemaPath)) {
    return readPlainBytes(header, body, element.repetition_type !== 'REQUIRED', unpack);
  }
  const { dataPage, ...levels } = first
    ? readDataPage(unpack(body, header.uncompressed_page_size), first, decoder)
    : readDataPageV2(body, header, decoder);
  return { ...levels, stored: (index) => dataPage[index] };
}

type Printer = (stored: unknown, out: ByteWriter) => boolean;

interface Dictionary {
  readonly widest: number;
  cell(index: number): Value;
}

function dictionaryOf(stored: DecodedArray, toCell: (stored: unknown) => Value): Dictionary {
  let widest = 8;
  const cells = Array.from(stored as ArrayLike<unknown>, (value) => {
    if (value instanceof Uint8Array) widest = Math.max(widest, value.length);
    return toCell(value);
  });
  return { widest, cell: (index) => cells[index] ?? missingValue() };
}

function missingValue(): never {
  throw new Error('a page lacks a value that it refers to');
}

/** Some writers give 0 for the dictionary of a column that has none. */
function firstPageOf({ data_page_offset: data, dictionary_page_offset: dictionary }: ColumnMetaData): number {
  return Number(dictionary && (dictionary < data || !data) ? dictionary : data);
}

async function readHeader(file: RandomAccess, at: number): Promise<{ header: PageHeader; size: number }> {
  for (const window of HEADER_WINDOWS) {
    const reader = { view: viewOf(await file.read(at, window)), offset: 0 };
    try {
      const header = parquetHeader(reader);
      if (reader.offset < reader.view.byteLength) return { header, size: reader.offset };
    } catch {
      // It may go on past the window.
    }
  }
  throw new Error('the header of a page cannot be read');
}

function checkedEntries(header: PageHeader): number {
  const { data_page_header: first, data_page_header_v2: second, dictionary_page_header: dictionary } = header;
  const entries = (first ?? second ?? dictionary)?.num_values ?? 0;
  const sizes = [header.compressed_page_size, header.uncompressed_page_size];
  if (![entries, ...sizes].every((count) => count >= 0)) throw new Error('the header of a page is damaged');
  if (Math.max(...sizes) > LARGEST_PAGE_BYTES || entries > MOST_PAGE_VALUES) {
    const limits = `${LARGEST_PAGE_BYTES / MEBIBYTE} MiB or ${MOST_PAGE_VALUES} values`;
    throw badInput(`it has a page of more than ${limits}`);
  }
  return entries;
}
