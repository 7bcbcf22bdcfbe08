import { type Column, type ColumnType, cellText, quoted, type Value } from '@rowline/core';
import { jsonEncoder, jsonString } from '@rowline/core/internal';
import { type FileMetaData, parquetSchema, type SchemaTree } from 'hyparquet';
import { assembleColumn } from 'hyparquet/src/assemble.js';
import { DEFAULT_PARSERS } from 'hyparquet/src/convert.js';
import { badInput } from '../../input/errors';
import { TEXT_DECIMALS_KEY } from '../conventions';
import type { ColumnCells } from './column-cells';
import type { LeafReader } from './leaf-reader';
import { leafType, textDecimal } from './leaf-types';
import type { Leaf } from './pages';

/** Far above real schemas, and below what a byte holds as a level. */
const DEEPEST_NESTING = 100;

/** A top-level column. A list of plain values is an array, and any other nesting is JSON. */
export interface Field {
  readonly column: Column;
  readonly leaves: readonly Leaf[];
  /** Takes a reader for each of its leaves. */
  read(readers: readonly LeafReader[], rows: number): Promise<ColumnCells>;
}

/** How what hyparquet assembles for a node, if that is not null, becomes a cell. */
interface Shape {
  readonly type: ColumnType;
  cell(assembled: unknown): Value;
}

type Struct = Readonly<Record<number, unknown>>;

const JSON_TYPE: ColumnType = { kind: 'json' };

export function fieldsOf(metadata: FileMetaData): Field[] {
  const root = parquetSchema(metadata);
  const decimals = textDecimalsOf(metadata);
  return root.children.map((node) => {
    const { name, repetition_type: repetition, logical_type: logical } = node.element;
    if (node.children.length > 0 || repetition === 'REPEATED') return nestedField(root, node);
    const decimal = logical?.type === 'STRING' ? decimals.get(name) : undefined;
    const leaf = { ...(decimal ? textDecimal(decimal) : leafType(node.element)), path: [root, node] };
    const read: Field['read'] = ([reader], rows) => (reader as LeafReader).cells(rows);
    return { column: { name, type: leaf.type }, leaves: [leaf], read };
  });
}

function textDecimalsOf({ key_value_metadata: pairs = [] }: FileMetaData): Map<string, ColumnType> {
  const text = pairs.find(({ key }) => key === TEXT_DECIMALS_KEY)?.value ?? '[]';
  const listed: { name: string; precision?: number; scale?: number }[] = JSON.parse(text);
  const whole = (value: unknown): number | undefined => (Number.isInteger(value) ? Number(value) : undefined);
  return new Map(
    listed.map(({ name, precision, scale }) => [
      name,
      { kind: 'decimal', precision: whole(precision), scale: whole(scale) },
    ]),
  );
}

function nestedField(root: SchemaTree, node: SchemaTree): Field {
  const leaves: Leaf[] = [];
  const keys: string[] = [];
  /** Without annotations or names, hyparquet gives plain structs, and no key of a map is lost in an object. */
  const strip = (path: readonly SchemaTree[], key: readonly string[]): SchemaTree => {
    const { element, children, count } = path.at(-1) as SchemaTree;
    if (path.length > DEEPEST_NESTING) throw badInput(`it is nested more than ${DEEPEST_NESTING} deep`);
    if (element.logical_type?.type === 'VARIANT') {
      throw badInput(
        `the column ${quoted(node.element.name)} is a VARIANT, which cannot be read exactly; write it as JSON`,
      );
    }
    if (children.length === 0) {
      leaves.push({ ...leafType(element), path });
      keys.push(key.join('.'));
    }
    return {
      count,
      path: [...key],
      element: { name: key.at(-1) as string, repetition_type: element.repetition_type },
      children: children.map((child, index) => strip([...path, child], [...key, `${index}`])),
    };
  };
  const stripped = strip([root, node], ['0']);
  const shape = shapeOf(node);
  return {
    column: { name: node.element.name, type: shape.type },
    leaves,
    async read(readers, rows) {
      const columns = new Map();
      for (const [index, reader] of readers.entries()) columns.set(keys[index], await reader.levels(rows));
      const cells = assembleColumn(stripped, columns, DEFAULT_PARSERS, 0, rows).map(nullable(shape));
      return { values: () => cells };
    },
  };
}

function shapeOf(node: SchemaTree): Shape {
  return node.element.repetition_type === 'REPEATED' ? listOf(shapeOfOne(node)) : shapeOfOne(node);
}

/** The shape of one value of a node, even if the node repeats. */
function shapeOfOne(node: SchemaTree): Shape {
  const { element, children } = node;
  const [repeated, another] = children;
  if (!repeated) return { type: leafType(element).type, cell: (cell) => cell as Value };
  const annotation = element.logical_type?.type ?? element.converted_type;
  if (another || repeated.element.repetition_type !== 'REPEATED') return structOf(children);
  if (annotation === 'LIST') return firstOf(listOf(elementShape(node, repeated)));
  const isMap = (annotation === 'MAP' || annotation === 'MAP_KEY_VALUE') && repeated.children.length > 0;
  return isMap ? firstOf(mapOf(repeated)) : structOf(children);
}

/** In the standard form the repeated group only wraps the element. In the older ones, it is the element. */
function elementShape(list: SchemaTree, repeated: SchemaTree): Shape {
  const [only, another] = repeated.children;
  const hasOldName = ['array', `${list.element.name}_tuple`].includes(repeated.element.name);
  if (!only || another || hasOldName || only.element.repetition_type === 'REPEATED')
    return shapeOfOne(repeated);
  return firstOf(shapeOf(only));
}

function firstOf(shape: Shape): Shape {
  const cell = nullable(shape);
  return { type: shape.type, cell: (struct) => cell((struct as Struct)[0]) };
}

function listOf(element: Shape): Shape {
  // A list of lists may be ragged, which an array of a database cannot be.
  if (element.type.kind === 'array' || element.type.kind === 'json') {
    const json = jsonOf(element);
    return { type: JSON_TYPE, cell: (items) => `[${(items as unknown[]).map(json).join()}]` };
  }
  const cell = nullable(element);
  return { type: { kind: 'array', element: element.type }, cell: (items) => (items as unknown[]).map(cell) };
}

function structOf(children: readonly SchemaTree[]): Shape {
  const members = children.map((child, index) => {
    const name = jsonString(child.element.name);
    const json = jsonOf(shapeOf(child));
    return (struct: Struct): string => `${name}:${json(struct[index])}`;
  });
  return {
    type: JSON_TYPE,
    cell: (struct) => `{${members.map((member) => member(struct as Struct)).join()}}`,
  };
}

function mapOf({ children: [keyNode, valueNode] }: SchemaTree): Shape {
  const key = shapeOf(keyNode as SchemaTree);
  const json = valueNode ? jsonOf(shapeOf(valueNode)) : (): string => 'null';
  const member = (pair: Struct): string =>
    `${jsonString(cellText(key.cell(pair[0]), key.type))}:${json(pair[1])}`;
  return { type: JSON_TYPE, cell: (pairs) => `{${(pairs as Struct[]).map(member).join()}}` };
}

function nullable(shape: Shape): (assembled: unknown) => Value {
  return (assembled) => (assembled === null ? null : shape.cell(assembled));
}

function jsonOf(shape: Shape): (assembled: unknown) => string {
  const toCell = nullable(shape);
  const encode = jsonEncoder(shape.type);
  return (assembled) => {
    const cell = toCell(assembled);
    return cell === null ? 'null' : encode(cell);
  };
}
