import type { PageHeader } from 'hyparquet';
import { readRleBitPackedHybrid } from 'hyparquet/src/encoding.js';

/** A data page, as far as it has been taken apart. */
export interface StoredPage {
  readonly definitionLevels: ArrayLike<number>;
  readonly repetitionLevels: ArrayLike<number>;
  /** A value as Parquet stores it, or `undefined` past the last. */
  stored(index: number): unknown;
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/**
 * A page of strings or bytes that are not in a dictionary, in a column that is in no list or struct. hyparquet
 * would keep an object for each value, which takes several times the memory of the page.
 */
export function readPlainBytes(
  { data_page_header: first, data_page_header_v2: second, uncompressed_page_size: size }: PageHeader,
  body: Uint8Array,
  isOptional: boolean,
  unpack: (bytes: Uint8Array, size: number) => Uint8Array,
): StoredPage {
  const entries = (first ?? second)?.num_values ?? 0;
  const definitionLevels = new Uint8Array(isOptional ? entries : 0);
  // The first version of a page compresses its levels with its values, and the second keeps them apart.
  const head = second ? body : unpack(body, size);
  const reader = { view: viewOf(head), offset: second?.repetition_levels_byte_length ?? 0 };
  const levelsEnd = reader.offset + (second?.definition_levels_byte_length ?? 0);
  if (isOptional) readRleBitPackedHybrid(reader, 1, definitionLevels, second?.definition_levels_byte_length);
  let values = head.subarray(second ? levelsEnd : reader.offset);
  if (second && second.is_compressed !== false && size > levelsEnd) values = unpack(values, size - levelsEnd);

  const count = isOptional ? definitionLevels.reduce((total, level) => total + level, 0) : entries;
  const view = viewOf(values);
  const starts = new Float64Array(count + 1);
  for (let index = 0, at = 0; index < count; index++) {
    at += 4 + view.getUint32(at, true);
    starts[index + 1] = at;
  }
  if ((starts[count] as number) > values.length) throw new Error('a value goes on past its page');
  const { buffer, byteOffset } = values;
  return {
    definitionLevels,
    repetitionLevels: [],
    stored(index) {
      const start = (starts[index] as number) + 4;
      return index < count
        ? new Uint8Array(buffer, byteOffset + start, (starts[index + 1] as number) - start)
        : undefined;
    },
  };
}
