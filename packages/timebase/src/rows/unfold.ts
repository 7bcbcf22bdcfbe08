import { unsupportedSchema } from '../errors';
import type { FieldType, RecordClass, Schema } from '../schema/types';

/** Objects of many classes within each other multiply, and must not do so for ever. */
const MOST_VISITS = 200_000;

/** A field, or the class name of an object, that gets a column. */
export interface Leaf {
  /** Identifies it for good: JSON of the names that lead to it, then `null` for a class name. */
  readonly key: string;
  /** Those names joined by `_`. */
  readonly label: string;
  /** Classes may give the same name different types. */
  readonly types: FieldType[];
}

/** Where the values of one class go. */
export interface Unfolding {
  readonly className: Leaf;
  /** For each field: its leaf, or else how each class of its object unfolds. */
  readonly fields: readonly (Leaf | Map<RecordClass, Unfolding>)[];
}

export interface UnfoldedSchema extends Pick<Schema, 'fingerprint'> {
  /** The message's own class name first. */
  readonly leaves: readonly Leaf[];
  readonly classes: ReadonlyMap<RecordClass, Unfolding>;
}

/** Merges the fields of all message classes by name, and spreads each object over leaves of its own. */
export function unfold(schema: Schema): UnfoldedSchema {
  const leaves = new Map<string, Leaf>();
  let visits = 0;

  const leaf = (path: readonly (string | null)[], type: FieldType): Leaf => {
    if (++visits > MOST_VISITS) throw unsupportedSchema(`it unfolds to more than ${MOST_VISITS} fields`);
    const key = JSON.stringify(path);
    const label = path.map((name) => name ?? 'descriptor_name').join('_');
    const found = leaves.get(key) ?? { key, label, types: [] };
    leaves.set(key, found);
    found.types.push(type);
    return found;
  };

  const unfoldEach = (
    classes: readonly RecordClass[],
    path: readonly string[],
    enclosing: readonly RecordClass[],
  ): Map<RecordClass, Unfolding> => {
    const className = leaf([...path, null], { kind: 'utf8' });
    const unfoldOne = (record: RecordClass): Unfolding => {
      const within = [...enclosing, record];
      const fields = record.fields.map(({ name, type }) => {
        // A class within itself has no end of columns, so from there on it stays whole, as JSON.
        const spreads = type.kind === 'object' && !type.classes.some((inner) => within.includes(inner));
        return spreads ? unfoldEach(type.classes, [...path, name], within) : leaf([...path, name], type);
      });
      return { className, fields };
    };
    return new Map(classes.map((record) => [record, unfoldOne(record)]));
  };

  const classes = unfoldEach([...schema.messageClasses.values()], [], []);
  return { leaves: [...leaves.values()], classes, fingerprint: schema.fingerprint };
}
