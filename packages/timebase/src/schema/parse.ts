import { quoted } from '@rowline/core';
import { child, children, type Element, integerText, requiredText, text, texts } from '../client/xml';
import { unsupportedSchema } from '../errors';
import { staticValue } from './static-value';
import type { EnumType, Field, FieldType, IntegerEncoding, RecordClass, Schema } from './types';

const INTEGER_ENCODING = /^(?:INT(?:8|16|32|48|64)|PUINT(?:30|61)|PINTERVAL)$/;

/** Reads a `classSet`, and refuses any type or encoding that it does not know. */
export function parseSchema(classSet: Element): Schema {
  const descriptors = children(classSet, 'classDescriptor');
  const classes = new Classes(descriptors);
  const guids = texts(classSet, 'contentClassId');
  return {
    messageClasses: new Map(guids.map((guid) => [guid, classes.record(guid)])),
    fingerprint: [...guids, ...descriptors.map((descriptor) => JSON.stringify(descriptor))].sort().join(),
  };
}

class Classes {
  readonly #descriptors: ReadonlyMap<string, Element>;
  readonly #records = new Map<string, RecordClass>();

  constructor(descriptors: readonly Element[]) {
    this.#descriptors = new Map(descriptors.map((element) => [requiredText(element, 'guid'), element]));
  }

  record(guid: string): RecordClass {
    const known = this.#records.get(guid);
    if (known) return known;
    const descriptor = this.#descriptor(guid, 'recordClass');
    const fields: Field[] = [];
    // Stored before its fields are read, because one of them may hold this very class.
    const record = { name: requiredText(descriptor, 'name'), fields };
    this.#records.set(guid, record);
    const lineage = [descriptor];
    for (let parent = text(descriptor, 'parent'); parent; parent = text(lineage[0], 'parent')) {
      const ancestor = this.#descriptor(parent, 'recordClass');
      if (lineage.includes(ancestor)) throw unsupportedSchema(`${quoted(record.name)} descends from itself`);
      lineage.unshift(ancestor);
    }
    for (const field of lineage.flatMap((element) => children(element, 'field'))) {
      fields.push(this.#field(field));
    }
    return record;
  }

  #descriptor(guid: string, kind: string): Element {
    const descriptor = this.#descriptors.get(guid);
    if (descriptor?.['@type'] !== kind) throw unsupportedSchema(`it has no ${kind} ${quoted(guid)}`);
    return descriptor;
  }

  #field(element: Element): Field {
    const name = requiredText(element, 'name');
    const type = this.#type(name, child(element, 'type'));
    if (element['@type'] === 'staticDataField') {
      return { name, type, staticValue: staticValue(name, type, text(element, 'staticValue')) };
    }
    const relativeTo = text(element, 'relativeTo');
    if (!relativeTo) return { name, type };
    if (type.kind === 'float' || type.kind === 'decimal64') return { name, type, relativeTo };
    throw unsupportedSchema(`the field ${quoted(name)} is relative, but not a FLOAT`);
  }

  #type(field: string, element: Element = {}): FieldType {
    const kind = element['@type'];
    const encoding = text(element, 'encoding')?.trim().toUpperCase() ?? '';
    if (kind === 'object') {
      return { kind, classes: texts(element, 'types').map((guid) => this.record(guid)) };
    }
    if (kind === 'array') return { kind, element: this.#type(field, child(element, 'type')) };
    if (kind === 'enum') return enumType(this.#descriptor(requiredText(element, 'descriptor'), 'enumClass'));
    const type = scalarType(kind, encoding);
    if (type) return type;
    const spelled = quoted(`${kind} ${encoding}`.trim());
    throw unsupportedSchema(`the field ${quoted(field)} has the unknown type ${spelled}`);
  }
}

function enumType(descriptor: Element): EnumType {
  return {
    kind: 'enum',
    isBitmask: text(descriptor, 'isBitmask') === 'true',
    values: children(descriptor, 'value').map((item) => ({
      symbol: requiredText(item, 'symbol'),
      value: BigInt(integerText(item, 'value')),
    })),
  };
}

function scalarType(kind: unknown, encoding: string): FieldType | undefined {
  switch (kind) {
    case 'INTEGER': {
      const name = encoding.replace(/^SIGNED\((\d+)\)$/, 'INT$1').replace(/^UNSIGNED\((\d+)\)$/, 'PUINT$1');
      return INTEGER_ENCODING.test(name) ? { kind: 'integer', encoding: name as IntegerEncoding } : undefined;
    }
    case 'FLOAT': {
      const name = encoding.replace(/^BINARY\((\d+)\)$/, 'IEEE$1').replace(/^DECIMAL\(\d+\)$/, 'DECIMAL');
      if (name === 'IEEE32' || name === 'IEEE64' || name === 'DECIMAL')
        return { kind: 'float', encoding: name };
      return name === 'DECIMAL64' ? { kind: 'decimal64' } : undefined;
    }
    case 'VARCHAR': {
      const length = /^ALPHANUMERIC\((\d{1,7})\)$/.exec(encoding)?.[1];
      if (length) return { kind: 'alphanumeric', length: Number(length) };
      return encoding === 'UTF8' ? { kind: 'utf8' } : undefined;
    }
    case 'BINARY':
      return encoding ? undefined : { kind: 'binary' };
    case 'boolean':
    case 'char':
    case 'dateTime':
    case 'timeOfDay':
      return encoding ? undefined : { kind };
    default:
      return undefined;
  }
}
