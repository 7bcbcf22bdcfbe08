import { badValue } from '../../../errors';
import type { Value } from '../../../value';
import { isExactNumber } from '../../number';
import {
  checkDepth,
  type Geometry,
  hasMembers,
  memberType,
  type Position,
  SHAPE_TYPES,
  type Shape,
  type ShapeType,
  WGS_84,
  withDimensions,
} from './geometry';

interface GeoJson {
  readonly type?: unknown;
  readonly coordinates?: unknown;
  readonly geometries?: unknown;
  readonly crs?: { readonly properties?: { readonly name?: unknown } };
}

function refuse(): never {
  throw badValue('it is not a GeoJSON geometry');
}

const itemsOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : refuse());

function readPosition(value: unknown): Position {
  return itemsOf(value).map((item) => {
    const isNumber = typeof item === 'number' || typeof item === 'bigint' || isExactNumber(item);
    return isNumber ? Number(`${item}`) : refuse();
  });
}

function readCoordinates(type: ShapeType, coordinates: unknown): Shape {
  const items = itemsOf(coordinates);
  if (hasMembers(type) || items.length === 0) {
    return { type, lists: [], members: items.map((item) => readCoordinates(memberType(type), item)) };
  }
  const line = type === 'Point' ? [items] : items;
  const lists = type === 'Polygon' ? items : [line];
  return { type, lists: lists.map((list) => itemsOf(list).map(readPosition)), members: [] };
}

function readShape(object: GeoJson | null, depth: number): Shape {
  checkDepth(depth);
  const type = SHAPE_TYPES.find((name) => name === object?.type) ?? refuse();
  if (type !== 'GeometryCollection') return readCoordinates(type, object?.coordinates);
  const members = itemsOf(object?.geometries).map((member) => readShape(member as GeoJson, depth + 1));
  return { type, lists: [], members };
}

/** With no `crs` member, it is in the column's reference system, or else in WGS 84, as RFC 7946 has it. */
export function readGeoJson(object: GeoJson, columnSrid = WGS_84): Geometry {
  const [, srid = columnSrid] = /EPSG:+(\d{1,9})$/.exec(`${object.crs?.properties?.name}`) ?? [];
  return withDimensions(readShape(object, 0), Number(srid));
}

function coordinatesOf({ type, lists, members }: Shape): Value {
  if (hasMembers(type)) return members.map(coordinatesOf);
  if (type === 'Polygon') return lists;
  return (type === 'Point' ? lists[0]?.[0] : lists[0]) ?? [];
}

function objectOf(shape: Shape): Record<string, Value> {
  const { type, members } = shape;
  return type === 'GeometryCollection'
    ? { type, geometries: members.map(objectOf) }
    : { type, coordinates: coordinatesOf(shape) };
}

/** Names a reference system other than WGS 84 in a `crs` member, as PostGIS does. */
export function geoJson({ shape, srid, hasM }: Geometry): Value {
  if (hasM) throw badValue('the geometry has measures, which GeoJSON cannot hold');
  if (srid === 0 || srid === WGS_84) return objectOf(shape);
  return { ...objectOf(shape), crs: { type: 'name', properties: { name: `EPSG:${srid}` } } };
}
