import type { Column, ColumnType, CompositeFormat } from '../../column';
import { badValue, quoted } from '../../errors';
import type { Value } from '../../value';
import type { Conversion, Converter, FormatRules } from '../convert/types';
import { cellText, jsonString } from '../json';
import { literalRewriter } from './literal';
import { formatOf } from './portable-type';
import { postgresReader, postgresText, quoteItem } from './postgres-text';
import { objectIn } from './structured';

type FieldText = string | null;

const JSON_TYPE = { kind: 'json' } as const;

/** The fields of `(1,"a b",)`. One with no characters at all is NULL. */
function splitFields(literal: string, count: number): FieldText[] {
  const text = literal.trim();
  if (!text.startsWith('(') || !text.endsWith(')'))
    throw badValue(`${quoted(text)} is not a composite value`);
  const fields: FieldText[] = [];
  let field: FieldText = null;
  let isQuoted = false;
  for (let at = 1; at < text.length - 1; at++) {
    const character = text[at] as string;
    const escapesNext = character === '\\' || (isQuoted && character === '"' && text[at + 1] === '"');
    if (character === ',' && !isQuoted) {
      fields.push(field);
      field = null;
      continue;
    }
    field ??= '';
    if (escapesNext) field += text[++at];
    else if (character === '"') isQuoted = !isQuoted;
    else field += character;
  }
  if (isQuoted) throw badValue(`${quoted(text)} has a quote that does not end`);
  if (count > 0 || field !== null) fields.push(field);
  if (fields.length !== count) throw badValue(`${quoted(text)} has ${fields.length} fields, not ${count}`);
  return fields;
}

function joinFields(fields: readonly FieldText[]): string {
  return `(${fields.map((field) => (field === null ? '' : quoteItem(field))).join()})`;
}

/** Converts a cell for a field of the target, and gives its text. */
function fieldWriter(from: ColumnType, { type }: Column, conversion: Conversion): (cell: Value) => FieldText {
  const convert = conversion.between(from, type);
  return (cell) => {
    const converted = cell === null || cell === undefined ? null : convert(cell);
    return converted === null ? null : postgresText(converted, type);
  };
}

function cellsReader({ fields }: CompositeFormat, conversion: Conversion): (cell: Value) => Value[] {
  const readers = fields.map(({ type }) => postgresReader(type, conversion));
  return (cell) =>
    splitFields(cell as string, fields.length).map((text, at) =>
      text === null ? null : readers[at]?.(text),
    );
}

/** Fields pair by name if the target has all of the source's names, and otherwise by position. */
function fromComposite(source: CompositeFormat, target: CompositeFormat, conversion: Conversion): Converter {
  const sourceNames = source.fields.map(({ name }) => name);
  const pairsByName = sourceNames.every((name) => target.fields.some((field) => field.name === name));
  const cellsOf = cellsReader(source, conversion);
  const writers = target.fields.map((field, position) => {
    const at = pairsByName ? sourceNames.indexOf(field.name) : position;
    const write = fieldWriter(source.fields[at]?.type ?? field.type, field, conversion);
    return (cells: readonly Value[]) => write(cells[at]);
  });
  return (cell) => {
    const cells = cellsOf(cell);
    if (!pairsByName && cells.length !== writers.length) {
      throw badValue(`it has ${cells.length} fields, not ${writers.length}`);
    }
    return joinFields(writers.map((write) => write(cells)));
  };
}

function fromObjectOrText(from: ColumnType, { fields }: CompositeFormat, conversion: Conversion): Converter {
  const names = fields.map(({ name }) => name);
  const writers = fields.map((field) => fieldWriter({ kind: 'dynamic' }, field, conversion));
  const rewriters = fields.map(({ type }) => literalRewriter(from, type, conversion));
  return (cell) => {
    const object = objectIn(cell);
    if (!object) {
      const texts = splitFields(cellText(cell, from), fields.length);
      return joinFields(texts.map((text, at) => (text === null ? null : (rewriters[at]?.(text) ?? text))));
    }
    const values = new Map(Object.entries(object));
    const unknown = [...values.keys()].find((name) => !names.includes(name));
    if (unknown !== undefined) throw badValue(`the column's type has no field ${quoted(unknown)}`);
    return joinFields(writers.map((write, at) => write(values.get(names[at] as string))));
  };
}

export const compositeRules: FormatRules<CompositeFormat> = {
  into(from, _to, format, conversion) {
    const source = formatOf(from);
    if (source?.name === 'composite') return fromComposite(source, format, conversion);
    // An hstore first becomes JSON.
    return source?.name === 'hstore' ? undefined : fromObjectOrText(from, format, conversion);
  },

  outOf(_from, to, format, conversion) {
    if (to.kind !== 'json' && formatOf(to)?.name !== 'hstore') return undefined;
    const cellsOf = cellsReader(format, conversion);
    const members = format.fields.map(({ name, type }) => {
      // Within a value, text is a string and never a document.
      const encode = conversion.between(type.kind === 'text' ? { kind: 'dynamic' } : type, JSON_TYPE);
      return (cell: Value) => `${jsonString(name)}:${cell === null ? 'null' : encode(cell)}`;
    });
    const read: Converter = (cell) => {
      const cells = cellsOf(cell);
      return `{${members.map((member, at) => member(cells[at])).join()}}`;
    };
    return { type: JSON_TYPE, read };
  },
};
