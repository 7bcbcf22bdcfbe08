import { badValue } from '../../../errors';

/** x and y, which are longitude and latitude on the globe, and then z and m if the geometry has them. */
export type Position = readonly number[];

/** The kinds of shape, in the order of their numbers in WKB, which start at 1. */
export const SHAPE_TYPES = [
  'Point',
  'LineString',
  'Polygon',
  'MultiPoint',
  'MultiLineString',
  'MultiPolygon',
  'GeometryCollection',
] as const;

export type ShapeType = (typeof SHAPE_TYPES)[number];

export interface Shape {
  readonly type: ShapeType;
  /** The one position of a point, the one list of a line, or the rings of a polygon. Empty for the rest. */
  readonly lists: readonly (readonly Position[])[];
  /** The shapes that a multiple shape or a collection is made of. */
  readonly members: readonly Shape[];
}

export interface Geometry {
  /** The spatial reference system, or 0 if the value names none. */
  readonly srid: number;
  readonly hasZ: boolean;
  readonly hasM: boolean;
  readonly shape: Shape;
}

/** Longitude and latitude on WGS 84. */
export const WGS_84 = 4326;

const MOST_DEPTH = 100;

export function checkDepth(depth: number): void {
  if (depth > MOST_DEPTH) throw badValue(`the geometry is nested more than ${MOST_DEPTH} deep`);
}

export function shapeType(number: number): ShapeType {
  const type = SHAPE_TYPES[number - 1];
  if (!type)
    throw badValue('the geometry has curves or surfaces; turn them into straight lines in the query');
  return type;
}

export function hasMembers(type: ShapeType): boolean {
  return type === 'GeometryCollection' || type.startsWith('Multi');
}

/** `Point` for `MultiPoint`. */
export function memberType(type: ShapeType): ShapeType {
  return type.slice('Multi'.length) as ShapeType;
}

function positionsOf({ lists, members }: Shape): Position[] {
  return [...lists.flat(), ...members.flatMap(positionsOf)];
}

/** For text, in which only the count of each position's numbers tells the dimensions. */
export function withDimensions(shape: Shape, srid: number, thirdIsM = false): Geometry {
  const positions = positionsOf(shape);
  const size = positions[0]?.length ?? 2;
  if (size < 2 || size > 4 || positions.some(({ length }) => length !== size)) {
    throw badValue("the geometry's positions do not all have the same two, three or four numbers");
  }
  return {
    srid,
    shape,
    hasZ: size === 4 || (size === 3 && !thirdIsM),
    hasM: size === 4 || (size === 3 && thirdIsM),
  };
}
