import { brotliCompressSync, constants, gzipSync } from 'node:zlib';
import { type Column, isRowlineError, messageOf, RowlineError, type RowSet } from '@rowline/core';
import { isUntyped } from '@rowline/core/internal';
import { ByteWriter, ParquetWriter } from 'hyparquet-writer';
import type { Encoder } from '../../format';
import type { WriteSettings } from '../../options';
import { blame, notInColumns, perSchema } from '../../output/plans';
import { TEXT_DECIMALS_KEY } from '../conventions';
import { type FileColumn, fileColumn, type Sample } from './columns';
import { isTextDecimal, type SchemaElement, type Storage } from './storage';

/** A row group is built in memory, where a cell takes many times its size in the file. */
const GROUP_CELLS = 200_000;
const GROUP_BYTES = 8 * 1024 * 1024;
const NOTHING = Buffer.alloc(0);

const COMPRESSORS = {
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
    const values = columns.map((): unknown[] => []);
    for (const data of this.#kept) this.#store(data, values);
    const columnData = columns.map(({ name, type }, index) => ({
      name,
      data: values[index] as unknown[],
      // A bound that is cut short would not be a JSON document.
      statistics: type.kind !== 'json' && type.kind !== 'array',
    }));
    writer.write({ columnData, rowGroupSize: values[0]?.length });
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
      schema: schemaOf(columns).map(withJsonAsText),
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

  #store(data: RowSet, values: readonly unknown[][]): void {
    const rows = data.rows();
    const total = (values[0]?.length ?? 0) + rows.length;
    for (const [source, step] of this.#planOf(data).entries()) {
      const column = step && (values[step.index] as unknown[]);
      let row = 0;
      try {
        for (; row < rows.length; row++) {
          const cell = rows[row]?.[source] ?? null;
          if (column) column.push(cell === null ? null : step.store(cell));
          else if (cell !== null) throw notInColumns(data, row, source, 'the first Parquet row group');
        }
      } catch (error) {
        throw isRowlineError(error, 'row') ? cannotStore(error, data, row, source) : error;
      }
    }
    for (const column of values) while (column.length < total) column.push(null);
  }

  #take(): Buffer {
    const bytes = Buffer.from(this.#out.getBuffer());
    this.#out.index = 0;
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

/** The writer would turn JSON text into a JSON string, so it learns the type only for the footer. */
function withJsonAsText(element: SchemaElement): SchemaElement {
  return element.converted_type === 'JSON'
    ? { ...element, converted_type: 'UTF8', logical_type: undefined }
    : element;
}

/** Its batch was taken long ago, so the row cannot be set aside any more. */
function cannotStore(error: RowlineError, data: RowSet, row: number, index: number): RowlineError {
  const { name, type } = data.columns[index] as Column;
  const remedy = isUntyped(type) ? 'set inferTypes to false to write text' : 'cast the column to text';
  const message = `${messageOf(blame(error, data, row, index))}; ${remedy}`;
  return new RowlineError('fatal', error.code, message, { column: name });
}
