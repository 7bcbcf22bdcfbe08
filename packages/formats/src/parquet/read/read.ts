import { createHash } from 'node:crypto';
import { BATCH_BYTES, insertBatch, rowSet } from '@rowline/core';
import { type ColumnMetaData, type FileMetaData, parquetMetadata, type RowGroup } from 'hyparquet';
import type { Chunk, FormatRequest, Origin, RandomAccess } from '../../format';
import { shortDigest } from '../../input/digest';
import { badInput, inputChanged } from '../../input/errors';
import { checkExpansion } from '../../input/expansion';
import type { ReadSettings } from '../../options';
import { columnarRows } from './columnar-rows';
import { columnFrom, damaged } from './damage';
import { type Field, fieldsOf } from './fields';
import { LeafReader } from './leaf-reader';
import { readPages } from './pages';

const MEBIBYTE = 1024 * 1024;
const LARGEST_FOOTER_BYTES = 64 * MEBIBYTE;
/** The footer's length, and then `PAR1`. */
const TAIL_BYTES = 8;

export async function* readParquet(
  { name, file }: Origin,
  { maxExpansion = Number.POSITIVE_INFINITY }: ReadSettings,
  { batchRows, signal, tracksProgress, after }: FormatRequest,
): AsyncGenerator<Chunk> {
  if (!file) throw badInput('Parquet can be read only from a file that is not gzipped', 'encodingType');
  // Where its rows are is said at its end, so no part of the file is the same unless all of it is.
  const digest = tracksProgress || after ? await digestOf(file, signal) : '';
  if (after && after.digest !== digest) throw inputChanged();
  const { fields, groups } = await readFooter(file).catch(damaged('its footer'));
  const columns = fields.map(({ column }) => column);
  let unpackedBytes = 0;
  const onUnpack = (bytes: number): void => {
    unpackedBytes += bytes;
    checkExpansion(file.size, unpackedBytes, maxExpansion);
  };
  const skipped = after?.records ?? 0;
  let done = 0;
  for (const group of groups) {
    const end = done + Number(group.num_rows);
    if (end <= skipped) done = end;
    if (done === end) continue;
    const readers = openReaders(file, fields, group, onUnpack);
    const eachField = async <Result>(task: (field: Field, own: LeafReader[]) => Promise<Result>) => {
      const results: Result[] = [];
      for (const [field, own] of readers) {
        results.push(await task(field, own).catch(damaged(columnFrom(field.column, done))));
      }
      return results;
    };
    while (done < end) {
      signal.throwIfAborted();
      const sizes = await eachField((_, own) => Promise.all(own.map((reader) => reader.rowBytes())));
      const rowBytes = sizes.flat().reduce((total, size) => total + size, 1);
      const wanted = done < skipped ? skipped - done : batchRows;
      const count = Math.min(wanted, end - done, Math.ceil(BATCH_BYTES / rowBytes));
      const cells = await eachField((field, own) => field.read(own, count));
      const rows = columnarRows({ columns, rowBytes, name }, cells, done, count);
      done += count;
      if (done === end) await eachField((_, own) => Promise.all(own.map((reader) => reader.end())));
      if (done > skipped) yield { batch: insertBatch(rows), progress: { records: done, digest } };
    }
  }
  // A file with no rows still names its columns.
  if (done === skipped) {
    const none = rowSet(columns, []);
    yield { batch: insertBatch(none), progress: { records: done, digest } };
  }
}

async function readFooter(
  file: RandomAccess,
): Promise<{ fields: Field[]; groups: FileMetaData['row_groups'] }> {
  const tail = await file.read(Math.max(0, file.size - TAIL_BYTES), TAIL_BYTES);
  const mark = tail.toString('latin1', 4);
  if (mark === 'PARE') throw badInput('it is encrypted');
  if (mark !== 'PAR1')
    throw badInput('it does not end as a Parquet file does, so it is cut off or of another format');
  const length = tail.readUInt32LE(0) + TAIL_BYTES;
  if (length > file.size) throw new Error('it is longer than the file');
  if (length > LARGEST_FOOTER_BYTES)
    throw badInput(`its footer is larger than ${LARGEST_FOOTER_BYTES / MEBIBYTE} MiB`);
  const metadata = parquetMetadata(await file.read(file.size - length, length), { geoparquet: false });
  const fields = fieldsOf(metadata);
  const leaves = fields.flatMap((field) => field.leaves);
  for (const { columns, num_rows: rows } of metadata.row_groups) {
    if (columns.some((chunk) => chunk.crypto_metadata)) throw badInput('it has encrypted columns');
    if (columns.some((chunk) => chunk.file_path)) throw badInput('its columns are in other files');
    const fits = leaves.every(({ path }, at) => columns[at]?.meta_data?.type === path.at(-1)?.element.type);
    if (!fits || leaves.length === 0 || !(rows >= 0))
      throw new Error('a row group does not match the schema');
  }
  return { fields, groups: metadata.row_groups };
}

function openReaders(
  file: RandomAccess,
  fields: readonly Field[],
  group: RowGroup,
  onUnpack: (bytes: number) => void,
): Map<Field, LeafReader[]> {
  let index = 0;
  return new Map(
    fields.map((field) => [
      field,
      field.leaves.map((leaf) => {
        const chunk = group.columns[index++]?.meta_data as ColumnMetaData;
        const entriesPerRow = Number(chunk.num_values) / Number(group.num_rows);
        return new LeafReader(leaf, readPages(file, leaf, chunk, onUnpack), entriesPerRow);
      }),
    ]),
  );
}

async function digestOf(file: RandomAccess, signal: AbortSignal): Promise<string> {
  const hash = createHash('sha256');
  for (let at = 0; at < file.size; at += MEBIBYTE) {
    signal.throwIfAborted();
    hash.update(await file.read(at, MEBIBYTE));
  }
  return shortDigest(hash);
}
