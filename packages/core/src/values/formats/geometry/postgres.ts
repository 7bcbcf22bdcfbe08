import { badValue, quoted } from '../../../errors';
import { floatText } from '../../number';
import type { Geometry, Position, Shape } from './geometry';

/** PostgreSQL's own geometric types, which are flat and have no reference system. */
export type PostgresShape = 'point' | 'lseg' | 'path' | 'polygon' | 'box';

const PAIR = /\(([^(),]+),([^(),]+)\)/g;

const isSame = (one: Position | undefined, other: Position | undefined): boolean =>
  one?.[0] === other?.[0] && one?.[1] === other?.[1];

function closed(positions: readonly Position[]): readonly Position[] {
  const [first] = positions;
  return first && !isSame(first, positions.at(-1)) ? [...positions, first] : positions;
}

function shapeOf(positions: readonly Position[], kind: PostgresShape, isOpen: boolean): Shape {
  if (kind === 'point') return { type: 'Point', lists: [positions], members: [] };
  if (kind === 'polygon') return { type: 'Polygon', lists: [closed(positions)], members: [] };
  if (kind !== 'box')
    return { type: 'LineString', lists: [isOpen ? positions : closed(positions)], members: [] };
  const [[right, top], [left, bottom]] = positions as [[number, number], [number, number]];
  const corners = [
    [left, bottom],
    [left, top],
    [right, top],
    [right, bottom],
    [left, bottom],
  ];
  return { type: 'Polygon', lists: [corners], members: [] };
}

/** Without a `kind`, only a point and an open path can be told from their text. */
export function readPostgresShape(text: string, kind?: PostgresShape): Geometry {
  const positions = Array.from(text.matchAll(PAIR), ([, x, y]) => [Number(x), Number(y)]);
  const isOpen = text.startsWith('[');
  const guess = isOpen ? 'path' : 'point';
  const isClear = kind !== undefined || (isOpen ? positions.length > 1 : positions.length === 1);
  if (!isClear) throw badValue(`${quoted(text)} is not clearly one shape; write it as well-known text`);
  if (!positions.flat().every(Number.isFinite))
    throw badValue(`${quoted(text)} has a number that is not finite`);
  return { srid: 0, hasZ: false, hasM: false, shape: shapeOf(positions, kind ?? guess, isOpen) };
}

const pairs = (positions: readonly Position[]): string =>
  positions.map((position) => `(${position.map(floatText).join()})`).join();

/** The text of a box, if the ring goes round one along the axes. */
function boxText(ring: readonly Position[]): string | undefined {
  const [first, , opposite] = ring;
  const goesAlongAxes = ring.slice(1).every(([x, y], at) => (x === ring[at]?.[0]) !== (y === ring[at]?.[1]));
  const isBox = ring.length === 5 && goesAlongAxes && new Set(ring.map(String)).size === 4;
  return isBox && first && opposite ? pairs([first, opposite]) : undefined;
}

function textOf({ type, lists }: Shape, kind: PostgresShape): string | undefined {
  const [list, hole] = lists;
  if (!list || hole) return undefined;
  if (type === 'Point') return kind === 'point' ? pairs(list) : undefined;
  if (type === 'LineString') {
    return kind === 'path' || (kind === 'lseg' && list.length === 2) ? `[${pairs(list)}]` : undefined;
  }
  if (kind === 'box') return boxText(list);
  return kind === 'polygon' ? `(${pairs(closed(list).slice(0, -1))})` : undefined;
}

export function postgresShapeText({ shape }: Geometry, kind: PostgresShape): string {
  const text = textOf(shape, kind);
  if (text === undefined) throw badValue(`a ${kind} column cannot hold this ${shape.type}`);
  return text;
}
