import { badValue } from '../../../errors';
import { ByteReader } from './byte-reader';
import {
  checkDepth,
  type Geometry,
  hasMembers,
  type Position,
  type Shape,
  shapeType,
  WGS_84,
} from './geometry';
import { wktText } from './wkt';

// The layout is that of [MS-SSCLRT]: a list of points, a list of figures that each start at a point, and a list
// of shapes that each start at a figure and name their parent.
const HAS_Z = 0x01;
const HAS_M = 0x02;
const IS_ONE_POINT = 0x08;
const IS_ONE_SEGMENT = 0x10;
const NO_FIGURE = -1;

function readPositions(input: ByteReader, flags: number, isGeography: boolean): Position[] {
  let count: number | undefined;
  if (flags & IS_ONE_POINT) count = 1;
  if (flags & IS_ONE_SEGMENT) count = 2;
  const positions = input.list(() => [input.double(), input.double()], count);
  // A geography has the latitude first.
  if (isGeography) for (const position of positions) position.reverse();
  for (const dimension of [HAS_Z, HAS_M]) {
    if (flags & dimension) for (const position of positions) position.push(input.double());
  }
  return positions;
}

function readShapes(input: ByteReader, positions: readonly Position[]): Shape {
  const starts = input.list(() => ({ attribute: input.byte(), point: input.int32() }));
  const figures = starts.map(({ point }, at) => positions.slice(point, starts[at + 1]?.point));
  const entries = input.list(() => ({
    parent: input.int32(),
    figure: input.int32(),
    type: shapeType(input.byte()),
  }));

  // From the last shape back, since each one's figures end where those of the next begin.
  const membersOf = entries.map((): Shape[] => []);
  const heights = entries.map(() => 0);
  let figuresEnd = figures.length;
  for (const [at, { parent, figure, type }] of [...entries.entries()].reverse()) {
    const hasFigures = figure !== NO_FIGURE && !hasMembers(type);
    const shape = {
      type,
      lists: hasFigures ? figures.slice(figure, figuresEnd) : [],
      members: (membersOf[at] as Shape[]).reverse(),
    };
    if (at === 0) return shape;
    if (hasFigures) figuresEnd = figure;
    heights[parent] = Math.max(heights[parent] ?? 0, (heights[at] ?? 0) + 1);
    checkDepth(heights[parent]);
    membersOf[parent]?.push(shape);
  }
  throw badValue('its bytes are not a geometry');
}

export function readSqlServerGeometry(bytes: Uint8Array, isGeography: boolean): Geometry {
  const input = new ByteReader(bytes);
  const srid = input.int32();
  // The second version only adds curves, which are refused by their shape's type.
  input.byte();
  const flags = input.byte();
  const positions = readPositions(input, flags, isGeography);
  const shape: Shape =
    flags & (IS_ONE_POINT | IS_ONE_SEGMENT)
      ? { type: flags & IS_ONE_POINT ? 'Point' : 'LineString', lists: [positions], members: [] }
      : readShapes(input, positions);
  return { srid, shape, hasZ: (flags & HAS_Z) !== 0, hasM: (flags & HAS_M) !== 0 };
}

/** Each edge goes the short way round the globe. A ring around a pole turns once, eastwards or westwards. */
function isAnticlockwise(ring: readonly Position[]): boolean {
  let area = 0;
  let turn = 0;
  for (let at = 1; at < ring.length; at++) {
    const [fromLongitude = 0, fromLatitude = 0] = ring[at - 1] as Position;
    const [toLongitude = 0, toLatitude = 0] = ring[at] as Position;
    const difference = toLongitude - fromLongitude;
    const eastwards = difference - 360 * Math.round(difference / 360);
    area -= eastwards * (fromLatitude + toLatitude);
    turn += eastwards;
  }
  return Math.abs(turn) > 180 ? area < 0 : area > 0;
}

/** A geography lies to the left of its rings, so a clockwise outline would stand for the rest of the globe. */
function oriented({ type, lists, members }: Shape): Shape {
  const turned = (ring: readonly Position[], at: number): readonly Position[] =>
    isAnticlockwise(ring) === (at === 0) ? ring : ring.toReversed();
  return { type, lists: type === 'Polygon' ? lists.map(turned) : lists, members: members.map(oriented) };
}

/** Text and not bytes, because the bytes say whether the shape is valid, which only the server can judge. */
export function sqlServerText(geometry: Geometry, isGeography: boolean): string {
  if (!isGeography) return `SRID=${geometry.srid};${wktText(geometry, true)}`;
  return `SRID=${geometry.srid || WGS_84};${wktText({ ...geometry, shape: oriented(geometry.shape) }, true)}`;
}
