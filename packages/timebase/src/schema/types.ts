export interface Schema {
  /** The classes that a message can have, by GUID. */
  readonly messageClasses: ReadonlyMap<string, RecordClass>;
  /** Equal for two schemas only if their descriptors are. */
  readonly fingerprint: string;
}

export interface RecordClass {
  readonly name: string;
  /** Those of its ancestors first, then its own. */
  readonly fields: readonly Field[];
}

export interface Field {
  readonly name: string;
  readonly type: FieldType;
  /** Set, if only to null, for a field that has one value for the whole class and takes no bytes. */
  readonly staticValue?: Scalar;
  /** The field that it is stored as a difference from. */
  readonly relativeTo?: string;
}

export type IntegerEncoding =
  'INT8' | 'INT16' | 'INT32' | 'INT48' | 'INT64' | 'PUINT30' | 'PUINT61' | 'PINTERVAL';

export type FieldType =
  | { readonly kind: 'integer'; readonly encoding: IntegerEncoding }
  | { readonly kind: 'float'; readonly encoding: 'IEEE32' | 'IEEE64' | 'DECIMAL' }
  | { readonly kind: 'decimal64' | 'utf8' | 'char' | 'boolean' | 'binary' | 'dateTime' | 'timeOfDay' }
  | { readonly kind: 'alphanumeric'; readonly length: number }
  | EnumType
  | { readonly kind: 'object'; readonly classes: readonly RecordClass[] }
  | { readonly kind: 'array'; readonly element: FieldType };

export interface EnumType {
  readonly kind: 'enum';
  readonly isBitmask: boolean;
  readonly values: readonly { readonly symbol: string; readonly value: bigint }[];
}

/**
 * Integers, `dateTime` (milliseconds since 1970) and `timeOfDay` (milliseconds since midnight) are numbers
 * while they are safe, and bigints beyond. A `DECIMAL64` is its exact text.
 */
export type Scalar = null | boolean | number | bigint | string | Buffer;

/** Its values may be beyond 32 bits. */
export function isWide(type: FieldType): boolean {
  return type.kind === 'dateTime' || (type.kind === 'integer' && /48|6[14]/.test(type.encoding));
}
