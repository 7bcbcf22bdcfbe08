import type { ColumnType, Value } from '@rowline/core';
import { postgresText, printDouble, printInteger, shortestFloat32 } from '@rowline/core/internal';
import { type Codec, QUOTE, readInt64, writeInt64 } from './codec';

const BACKSLASH = 0x5c;

export const bool: Codec = {
  name: 'bool',
  oid: 16,
  decode: ({ bytes }, start) => bytes[start] === 1,
  printJson: ({ bytes }, start, _end, out) => {
    out.utf8(bytes[start] === 1 ? 'true' : 'false');
    return true;
  },
  encode: (cell, out) => out.byte(cell ? 1 : 0),
};

export const bytea: Codec = {
  name: 'bytea',
  oid: 17,
  decode: ({ bytes }, start, end) => Buffer.from(bytes.subarray(start, end)),
  encode: (cell, out) => out.copy(cell as Buffer),
};

export const int2: Codec = {
  name: 'int2',
  oid: 21,
  decode: ({ view }, start) => view.getInt16(start),
  printJson: ({ view }, start, _end, out) => printInteger(view.getInt16(start), out),
  encode: (cell, out) => out.int16(cell as number),
};

export const int4: Codec = {
  name: 'int4',
  oid: 23,
  decode: ({ view }, start) => view.getInt32(start),
  printJson: ({ view }, start, _end, out) => printInteger(view.getInt32(start), out),
  encode: (cell, out) => out.int32(cell as number),
};

export const objectId: Codec = {
  ...int4,
  name: 'oid',
  oid: 26,
  decode: ({ view }, start) => view.getUint32(start),
  printJson: undefined,
};

export const int8: Codec = {
  name: 'int8',
  oid: 20,
  decode: readInt64,
  printJson: ({ view }, start, _end, out) => {
    const low = view.getInt32(start + 4);
    return view.getInt32(start) === low >> 31 && printInteger(low, out);
  },
  encode: (cell, out) => writeInt64(cell as number | bigint, out),
};

export const float4: Codec = {
  name: 'float4',
  oid: 700,
  decode: ({ view }, start) => shortestFloat32(view.getFloat32(start)),
  encode: (cell, out) => {
    const at = out.claim(4);
    out.view.setFloat32(at, cell as number);
  },
};

export const float8: Codec = {
  name: 'float8',
  oid: 701,
  decode: ({ view }, start) => view.getFloat64(start),
  printJson: ({ view }, start, _end, out) => printDouble(view.getFloat64(start), out),
  encode: (cell, out) => {
    const at = out.claim(8);
    out.view.setFloat64(at, cell as number);
  },
};

export const text: Codec = {
  name: 'text',
  oid: 25,
  decode: (input, start, end) => input.text(start, end),
  encode: (cell, out) => out.utf8(cell as string),
  printJson: ({ bytes }, start, end, out) => {
    let to = out.claim(end - start + 2);
    const target = out.bytes;
    target[to++] = QUOTE;
    for (let at = start; at < end; at++) {
      const byte = bytes[at] as number;
      if (byte < 0x20 || byte === QUOTE || byte === BACKSLASH) return false;
      target[to++] = byte;
    }
    target[to] = QUOTE;
    return true;
  },
};

export const json: Codec = { ...text, name: 'json', oid: 114, printJson: undefined };

/** Text after a version byte. */
export const jsonb: Codec = {
  name: 'jsonb',
  oid: 3802,
  decode: (input, start, end) => input.text(start + 1, end),
  // The server prints it on one line.
  printJson: ({ bytes }, start, end, out) => {
    out.copy(bytes.subarray(start + 1, end));
    return true;
  },
  encode: (cell, out) => {
    out.byte(1);
    out.utf8(cell as string);
  },
};

export const uuid: Codec = {
  name: 'uuid',
  oid: 2950,
  decode: ({ bytes }, start, end) => {
    const hex = bytes.toString('hex', start, end);
    return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-${hex.slice(12, 16)}-${hex.slice(16, 20)}-${hex.slice(20)}`;
  },
  encode: (cell, out) => {
    const at = out.claim(16);
    out.bytes.write((cell as string).replaceAll('-', ''), at, 'hex');
  },
};

/** Only decodes: an array may arrive as the server's own text, so arrays are written as text. */
export function arrayOf(element: Codec, elementOid: number, elementType: ColumnType): Codec {
  return {
    // The bytes name the element's type, and two servers may give one id to different types of their own.
    name: `${element.name}[] of ${elementOid}`,
    oid: 0,
    decode: (input, start, end) => {
      const { view } = input;
      const bounds = Array.from({ length: view.getInt32(start) }, (_, index) => ({
        size: view.getInt32(start + 12 + index * 8),
        lower: view.getInt32(start + 16 + index * 8),
      }));
      const count = bounds.reduce((product, { size }) => product * size, 1);
      if (!(count > 0 && 4 * count <= end - start)) throw new RangeError('an array is larger than its bytes');
      let at = start + 12 + bounds.length * 8;
      const item = (): Value => {
        const size = view.getInt32(at);
        at += 4 + Math.max(size, 0);
        return size < 0 ? null : element.decode(input, at - size, at);
      };
      const dimension = (depth: number): Value[] =>
        Array.from({ length: bounds[depth]?.size ?? 0 }, () =>
          depth + 1 < bounds.length ? dimension(depth + 1) : item(),
        );
      const items = dimension(0);
      if (bounds.every(({ lower }) => lower === 1)) return items;
      const ranges = bounds.map(({ size, lower }) => `[${lower}:${lower + size - 1}]`);
      return `${ranges.join('')}=${postgresText(items, { kind: 'array', element: elementType })}`;
    },
  };
}
