import { brotliCompressSync, constants, gzipSync } from 'node:zlib';
import { type Column, isRowlineError, messageOf, RowlineError, type RowSet } from '@rowline/core';
import { isUntyped } from '@rowline/core/internal';
import { ByteWriter, ParquetWriter } from 'hyparquet-writer';
import { snappyCompressor } from 'hysnappy';
import type { Encoder } from '../../format';
import type { WriteSettings } from '../../options';
import { blame, notInColumns, perSchema } from '../../output/plans';
import { TEXT_DECIMALS_KEY } from '../conventions';
import { ColumnValues } from './column-values';
import { type FileColumn, fileColumn, type Sample } from './columns';
import { isTextDecimal, type SchemaElement, type Storage } from './storage';

/** A row group is built in memory, where a cell takes many times its size in the file. */
const GROUP_CELLS = 200_000;
const GROUP_BYTES = 8 * 1024 * 1024;
const NOTHING = Buffer.alloc(0);

const COMPRESSORS = {
  SNAPPY: snappyCompressor(),
  GZIP: (bytes: Uint8Array): Uint8Array => gzipSync(bytes),
  // The default quality is meant for files that are made once and served often, and is a hundred times slower.
  BROTLI: (bytes: Uint8Array): Uint8Array =>
    brotliCompressSync(bytes, { params: { [constants.BROTLI_PARAM_QUALITY]: 4 } }),
};

interface OpenFile {
  readonly columns: readonly FileColumn[];
  readonly writer: ParquetWriter;
}

/** For each column of some rows, the file's column and how to store its cells. */
type Plan = readonly ({ readonly index: number; readonly store: Storage['store'] } | undefined)[];

/** Keeps rows until they fill a row group. The first group settles the columns and their types. */
export class ParquetEncoder implements Encoder<RowSet> {
  readonly fixesColumns = true;
  readonly #settings: WriteSettings;
  readonly #out = new ByteWriter();
  readonly #planOf = perSchema((columns) => this.#plan(columns));
  #file: OpenFile | undefined;
  #kept: RowSet[] = [];
  #cells = 0;
  #bytes = 0;

  constructor(settings: WriteSettings) {
    this.#settings = settings;
  }

  encode(data: RowSet): RowSet {
    return data;
  }

  place(data: RowSet): Buffer {
    this.#kept.push(data);
    this.#cells += data.length * data.columns.length;
    this.#bytes += data.bytes;
    return this.#cells >= GROUP_CELLS || this.#bytes >= GROUP_BYTES ? this.flush() : NOTHING;
  }

  flush(): Buffer {
    if (this.#kept.every(({ length }) => length === 0)) return NOTHING;
    const { columns, writer } = this.#open();
    const rows = this.#kept.reduce((total, { length }) => total + length, 0);
    const values = columns.map(({ elements }) => new ColumnValues(elements[0] as SchemaElement, rows));
    let stored = 0;
    for (const data of this.#kept) {
      this.#store(data, values);
      stored += data.length;
      for (const column of values) column.padTo(stored);
    }
    const columnData = columns.map(({ name, type }, index) => {
      const { data, encoding } = values[index] as ColumnValues;
      // A bound that is cut short would not be a JSON document, and one of free text rules out no row group.
      return {
        name,
        data,
        encoding,
        statistics: encoding !== 'PLAIN' && type.kind !== 'json' && type.kind !== 'array',
      };
    });
    writer.write({ columnData, rowGroupSize: rows });
    this.#kept = [];
    this.#cells = 0;
    this.#bytes = 0;
    return this.#take();
  }

  ending(): Buffer {
    const rows = this.flush();
    const { columns, writer } = this.#open();
    writer.schema = schemaOf(columns);
    writer.finish();
    return Buffer.concat([rows, this.#take()]);
  }

  #open(): OpenFile {
    if (this.#file) return this.#file;
    const { columns: names, inferTypes = true, compression = 'SNAPPY' } = this.#settings;
    const samples = samplesOf(this.#kept);
    const columns = (names ?? [...samples.keys()]).map((name) =>
      fileColumn(name, samples.get(name) ?? [], inferTypes),
    );
    if (columns.length === 0) {
      throw new RowlineError(
        'fatal',
        'NO_COLUMNS',
        'no record has a field to make a Parquet column from; set columns',
      );
    }
    const decimals = columns
      .filter(({ type }) => isTextDecimal(type))
      .map(({ name, type }) => ({ name, ...type }));
    const writer = new ParquetWriter({
      writer: this.#out,
      schema: schemaOf(columns).map(asStored),
      codec: compression === 'NONE' ? 'UNCOMPRESSED' : compression,
      compressors: COMPRESSORS,
      kvMetadata:
        decimals.length > 0 ? [{ key: TEXT_DECIMALS_KEY, value: JSON.stringify(decimals) }] : undefined,
    });
    this.#file = { columns, writer };
    return this.#file;
  }

  #plan(sources: readonly Column[]): Plan {
    const { columns } = this.#open();
    return sources.map(({ name, type }) => {
      const index = columns.findIndex((column) => column.name === name);
      return columns[index] && { index, store: columns[index].storeFrom(type) };
    });
  }

  #store(data: RowSet, values: readonly ColumnValues[]): void {
    const rows = data.rows();
    for (const [source, step] of this.#planOf(data).entries()) {
      const column = step && values[step.index];
      let row = 0;
      try {
        for (; row < rows.length; row++) {
          const cell = rows[row]?.[source] ?? null;
          if (step && column) column.push(cell === null ? null : step.store(cell));
          else if (cell !== null) throw notInColumns(data, row, source, 'the first Parquet row group');
        }
      } catch (error) {
        throw isRowlineError(error, 'row') ? cannotStore(error, data, row, source) : error;
      }
    }
  }

  #take(): Buffer {
    const out = this.#out;
    const bytes = Buffer.from(out.buffer, 0, out.index);
    // The offset stays, as the footer counts by it.
    const { buffer, view, index } = new ByteWriter();
    Object.assign(out, { buffer, view, index });
    return bytes;
  }
}

/** The cells of each column, by its name, in the order in which the names first come. */
function samplesOf(sets: readonly RowSet[]): Map<string, Sample[]> {
  const samples = new Map<string, Sample[]>();
  for (const data of sets) {
    const needsCells = data.columns.some(({ type }) => isUntyped(type) || type.kind === 'array');
    const rows = needsCells ? data.rows() : [];
    for (const [index, { name, type }] of data.columns.entries()) {
      const own = samples.get(name) ?? [];
      own.push({ type, cells: rows.map((row) => row[index]) });
      samples.set(name, own);
    }
  }
  return samples;
}

function schemaOf(columns: readonly FileColumn[]): SchemaElement[] {
  return [{ name: 'schema', num_children: columns.length }, ...columns.flatMap(({ elements }) => elements)];
}

/** The writer would turn JSON text into a JSON string, and copy 64-bit values. It learns their types for the footer. */
function asStored(element: SchemaElement): SchemaElement {
  if (element.converted_type === 'JSON')
    return { ...element, converted_type: 'UTF8', logical_type: undefined };
  const isSigned64 = element.type === 'INT64' && element.converted_type !== 'UINT_64';
  return isSigned64 ? { ...element, converted_type: undefined, logical_type: undefined } : element;
}

/** Its batch was taken long ago, so the row cannot be set aside any more. */
function cannotStore(error: RowlineError, data: RowSet, row: number, index: number): RowlineError {
  const { name, type } = data.columns[index] as Column;
  const remedy = isUntyped(type) ? 'set inferTypes to false to write text' : 'cast the column to text';
  const message = `${messageOf(blame(error, data, row, index))}; ${remedy}`;
  return new RowlineError('fatal', error.code, message, { column: name });
}
