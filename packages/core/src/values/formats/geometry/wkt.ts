import { badValue, quoted } from '../../../errors';
import { floatText } from '../../number';
import {
  checkDepth,
  type Geometry,
  hasMembers,
  memberType,
  type Position,
  SHAPE_TYPES,
  type Shape,
  type ShapeType,
  withDimensions,
} from './geometry';

const SRID = /^\s*SRID=(\d{1,9});/i;
const TOKEN = /[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:E[+-]?\d+)?|[A-Z]+|\S/g;
const TYPES_BY_WORD = new Map(SHAPE_TYPES.map((type) => [type.toUpperCase(), type]));

class WktParser {
  thirdIsM = false;
  readonly #text: string;
  readonly #tokens: readonly string[];
  #at = 0;

  constructor(text: string) {
    this.#text = text;
    this.#tokens = text.toUpperCase().match(TOKEN) ?? [];
  }

  parse(): Shape {
    const shape = this.#namedShape(0);
    return this.#at === this.#tokens.length ? shape : this.#refuse();
  }

  /** The dimensions may be joined to the name, as in `POINTM`, or follow it. */
  #namedShape(depth: number): Shape {
    checkDepth(depth);
    const [, word = '', joined] = /^(.*?)(ZM|Z|M)?$/.exec(this.#tokens[this.#at++] ?? '') ?? [];
    const dimensions = joined ?? ['ZM', 'Z', 'M'].find((token) => this.#skip(token));
    if (dimensions === 'M') this.thirdIsM = true;
    return this.#shape(TYPES_BY_WORD.get(word) ?? this.#refuse(), depth);
  }

  #shape(type: ShapeType, depth: number): Shape {
    if (this.#skip('EMPTY')) return { type, lists: [], members: [] };
    if (hasMembers(type))
      return { type, lists: [], members: this.#list(() => this.#member(type, depth + 1)) };
    const positions = (): Position[] => this.#list(() => this.#position());
    const lists = type === 'Polygon' ? this.#list(positions) : [positions()];
    return type === 'Point' && lists[0]?.length !== 1 ? this.#refuse() : { type, lists, members: [] };
  }

  #member(parent: ShapeType, depth: number): Shape {
    if (parent === 'GeometryCollection') return this.#namedShape(depth);
    // MULTIPOINT(1 2, 3 4) is as common as MULTIPOINT((1 2), (3 4)).
    if (parent !== 'MultiPoint' || !this.#isAtNumber()) return this.#shape(memberType(parent), depth);
    return { type: 'Point', lists: [[this.#position()]], members: [] };
  }

  #position(): Position {
    const numbers: number[] = [];
    while (this.#isAtNumber()) numbers.push(Number(this.#tokens[this.#at++]));
    return numbers;
  }

  #list<Item>(readItem: () => Item): Item[] {
    if (!this.#skip('(')) this.#refuse();
    const items = [readItem()];
    while (this.#skip(',')) items.push(readItem());
    return this.#skip(')') ? items : this.#refuse();
  }

  #isAtNumber(): boolean {
    return Number.isFinite(Number(this.#tokens[this.#at]));
  }

  #skip(token: string): boolean {
    if (this.#tokens[this.#at] !== token) return false;
    this.#at++;
    return true;
  }

  #refuse(): never {
    throw badValue(`${quoted(this.#text)} is not the well-known text of points, lines or polygons`);
  }
}

/** Reads well-known text, which may start with `SRID=4326;`. */
export function readWkt(text: string): Geometry {
  const [prefix = '', srid = 0] = SRID.exec(text) ?? [];
  const parser = new WktParser(text.slice(prefix.length));
  const shape = parser.parse();
  return withDimensions(shape, Number(srid), parser.thirdIsM);
}

/** With `nullForZ`, a position that has m and no z is written as SQL Server reads it: `1 2 NULL 4`. */
export function wktText({ shape, hasZ, hasM }: Geometry, nullForZ = false): string {
  const hasOnlyM = hasM && !hasZ;
  const position = (numbers: Position): string => {
    const texts = numbers.map(floatText);
    if (hasOnlyM && nullForZ) texts.splice(2, 0, 'NULL');
    return texts.join(' ');
  };
  const body = ({ type, lists, members }: Shape): string => {
    if (lists.length + members.length === 0) return 'EMPTY';
    if (hasMembers(type)) return `(${members.map(type === 'GeometryCollection' ? named : body).join()})`;
    const texts = lists.map((list) => `(${list.map(position).join()})`).join();
    return type === 'Polygon' ? `(${texts})` : texts;
  };
  const named = (member: Shape): string => {
    const name = member.type.toUpperCase() + (hasOnlyM && !nullForZ ? 'M' : '');
    const text = body(member);
    return text === 'EMPTY' ? `${name} EMPTY` : name + text;
  };
  return named(shape);
}
