import { ByteWriter } from '../../../byte-writer';
import { badValue } from '../../../errors';
import { ByteReader } from './byte-reader';
import {
  checkDepth,
  type Geometry,
  hasMembers,
  type Position,
  SHAPE_TYPES,
  type Shape,
  shapeType,
} from './geometry';

// PostGIS marks z, m and an SRID with flags in a shape's number. ISO adds 1000 for z and 2000 for m.
const Z_FLAG = 0x8000_0000;
const M_FLAG = 0x4000_0000;
const SRID_FLAG = 0x2000_0000;
const NUMBER_MASK = 0x0fff_ffff;
const LITTLE_ENDIAN = 1;
const HIGHEST_ISO_NUMBER = 3017;

function readGeometry(input: ByteReader, depth: number): Geometry {
  checkDepth(depth);
  const order = input.byte();
  input.littleEndian = order === LITTLE_ENDIAN;
  const code = input.int32();
  const number = code & NUMBER_MASK;
  if (order > LITTLE_ENDIAN || number === 0 || number > HIGHEST_ISO_NUMBER) {
    throw badValue('its bytes are not a geometry');
  }
  const type = shapeType(number % 1000);
  const isoDimensions = Math.floor(number / 1000);
  const hasZ = (code & Z_FLAG) !== 0 || (isoDimensions & 1) !== 0;
  const hasM = (code & M_FLAG) !== 0 || (isoDimensions & 2) !== 0;
  const srid = code & SRID_FLAG ? input.int32() : 0;

  const position = (): Position => input.list(() => input.double(), 2 + Number(hasZ) + Number(hasM));
  let lists: Position[][] = [];
  if (type === 'Polygon') lists = input.list(() => input.list(position));
  if (type === 'LineString') lists = [input.list(position)].filter((line) => line.length > 0);
  // An empty point is written as one whose numbers are NaN.
  if (type === 'Point') lists = [[position()]].filter(([point]) => !point?.every(Number.isNaN));
  const members = hasMembers(type) ? input.list(() => readGeometry(input, depth + 1).shape) : [];
  return { srid, hasZ, hasM, shape: { type, lists, members } };
}

function readAll(input: ByteReader): Geometry {
  const geometry = readGeometry(input, 0);
  if (input.remaining > 0) throw badValue('its bytes are not a geometry');
  return geometry;
}

/** Reads well-known binary, in the standard's form or that of PostGIS. */
export function readWkb(bytes: Uint8Array): Geometry {
  return readAll(new ByteReader(bytes));
}

/** The stored form of MySQL and MariaDB. Unlike MySQL's `ST_AsText`, it always has the longitude first. */
export function readMysqlGeometry(bytes: Uint8Array): Geometry {
  const input = new ByteReader(bytes);
  const srid = input.int32();
  return { ...readAll(input), srid };
}

const out = new ByteWriter();

function writeInt32(value: number): void {
  const at = out.claim(4);
  out.view.setInt32(at, value, true);
}

function writePosition(position: Position): void {
  for (const number of position) {
    const at = out.claim(8);
    out.view.setFloat64(at, number, true);
  }
}

function writeShape({ type, lists, members }: Shape, geometry: Geometry, srid: number): void {
  const { hasZ, hasM } = geometry;
  out.byte(LITTLE_ENDIAN);
  writeInt32(
    (SHAPE_TYPES.indexOf(type) + 1) | (hasZ ? Z_FLAG : 0) | (hasM ? M_FLAG : 0) | (srid ? SRID_FLAG : 0),
  );
  if (srid) writeInt32(srid);
  if (type === 'Point') {
    writePosition(lists[0]?.[0] ?? new Array(2 + Number(hasZ) + Number(hasM)).fill(Number.NaN));
    return;
  }
  if (type !== 'LineString' || lists.length === 0) writeInt32(lists.length + members.length);
  for (const list of lists) {
    writeInt32(list.length);
    for (const position of list) writePosition(position);
  }
  for (const member of members) writeShape(member, geometry, 0);
}

/** As PostGIS writes it. */
export function hexEwkb(geometry: Geometry): string {
  out.length = 0;
  writeShape(geometry.shape, geometry, geometry.srid);
  return out.take().toString('hex').toUpperCase();
}

export function mysqlGeometry(geometry: Geometry): Buffer {
  out.length = 0;
  writeInt32(geometry.srid);
  writeShape(geometry.shape, geometry, 0);
  return out.take();
}
