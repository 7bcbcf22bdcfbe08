import { createRequire } from 'node:module';
import { BulkLoad, TYPES } from 'tedious';

const require = createRequire(import.meta.url);
const { parseTokens } = require('tedious/lib/token/stream-parser');
const { Collation } = require('tedious/lib/collation');
const WritableTrackingBuffer = require('tedious/lib/tracking-buffer/writable-tracking-buffer');

const options = { tdsVersion: '7_4', useUTC: true, lowerCaseGuids: true };
/** SQL_Latin1_General_CP1_CI_AS. */
export const COLLATION = Buffer.from('0904d00034', 'hex');

/** Reads a token stream with the driver's own parser. */
export async function parseRows(buffers) {
  let columns = [];
  const rows = [];
  for await (const token of parseTokens(buffers, { token() {} }, options)) {
    if (token.name === 'COLMETADATA') columns = token.columns;
    if (token.name === 'ROW') rows.push(token.columns.map(({ value }) => value));
  }
  return { columns, rows };
}

export function done(count = 0, status = 0x10) {
  const token = Buffer.alloc(13);
  token.writeUInt8(0xfd);
  token.writeUInt16LE(status, 1);
  token.writeBigUInt64LE(BigInt(count), 5);
  return token;
}

/** A result set from the driver's own encoders. A column is `[name, type, { length, precision, scale }?]`. */
export function result(columns, rows) {
  const load = new BulkLoad('t', Collation.fromBuffer(COLLATION), options, {}, () => {});
  for (const [name, type, size] of columns) load.addColumn(name, TYPES[type], { nullable: true, ...size });
  const cell = (value, index) => {
    const column = load.columns[index];
    const parameter = { ...column, value: column.type.validate(value, column.collation, options) };
    const { type } = column;
    // tedious 20 writes into a buffer, where 19 gives the pieces.
    if (type.writeValue) {
      const buffer = new WritableTrackingBuffer();
      type.writeValue(buffer, parameter, options);
      return [buffer.data];
    }
    return [
      type.generateParameterLength(parameter, options),
      ...type.generateParameterData(parameter, options),
    ];
  };
  const data = rows.flatMap((row) => [Buffer.from([0xd1]), ...row.flatMap(cell)]);
  return Buffer.concat([load.getColMetaData(), ...data, done(rows.length)]);
}

/** A result whose columns are all text. */
export function textResult(rows, names = (rows[0] ?? ['']).map((_, index) => `c${index}`)) {
  return result(
    names.map((name) => [name, 'NVarChar', { length: 4000 }]),
    rows.map((row) => row.map((cell) => (cell === null ? null : String(cell)))),
  );
}

export function sized(token, ...parts) {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  return Buffer.concat([Buffer.from([token, body.length & 0xff, body.length >> 8]), body]);
}

/** Error messages, each `[number, text, severity?]`, and the end of the failed request. */
export function failure(...messages) {
  const tokens = messages.map(([number, text, severity = 16]) => {
    const head = Buffer.alloc(8);
    head.writeUInt32LE(number);
    head.writeUInt8(severity, 5);
    head.writeUInt16LE(text.length, 6);
    return sized(0xaa, head, Buffer.from(text, 'utf16le'), Buffer.alloc(6));
  });
  return Buffer.concat([...tokens, done(0, 0x02)]);
}
