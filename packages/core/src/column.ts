/**
 * What a column holds, apart from any database. Each kind has one canonical form for its cells, given
 * beside it. A source emits that form, and a sink receives it in the type of its own column. The limits
 * on a type matter when it is a target: a value past them is a bad row.
 */
export type ColumnType =
  | BooleanType
  | IntegerType
  | DecimalType
  | FloatType
  | TextType
  | BinaryType
  | BitsType
  | TemporalType
  | UuidType
  | JsonType
  | ArrayType
  | OtherType
  | DynamicType
  | SpelledType;

/** Cells are `true` or `false`. */
export interface BooleanType {
  readonly kind: 'boolean';
}

/** Cells are numbers while they are safe integers, and bigints beyond. */
export interface IntegerType {
  readonly kind: 'integer';
  readonly bits: number;
  readonly unsigned?: boolean;
}

/** Cells are plain notation such as `'-12.50'`, or `'NaN'`, `'Infinity'` and `'-Infinity'`. */
export interface DecimalType {
  readonly kind: 'decimal';
  readonly precision?: number;
  readonly scale?: number;
  readonly finiteOnly?: boolean;
}

/** Cells are numbers. A 32-bit float is the shortest decimal that names it: 0.1, not 0.10000000149. */
export interface FloatType {
  readonly kind: 'float';
  readonly bits: 32 | 64;
  readonly finiteOnly?: boolean;
}

/** Cells are strings. */
export interface TextType {
  readonly kind: 'text';
  readonly length?: number;
  /** What `length` counts; code points unless given. */
  readonly lengthUnit?: 'utf16' | 'utf8';
  /** Padded with spaces to `length`. */
  readonly fixed?: boolean;
  readonly refusesNul?: boolean;
  /** The database would store the empty string as NULL. */
  readonly refusesEmpty?: boolean;
}

/** Cells are Buffers. */
export interface BinaryType {
  readonly kind: 'binary';
  readonly length?: number;
  /** Padded with zeros to `length`, so a shorter value would change. */
  readonly fixed?: boolean;
  readonly refusesEmpty?: boolean;
}

/** Cells are strings of `0` and `1`. */
export interface BitsType {
  readonly kind: 'bits';
  readonly length?: number;
  readonly fixed?: boolean;
}

/**
 * Cells are ISO 8601 strings whose fraction has no trailing zeros: `'2026-07-23'`, `'14:02:11.5'`,
 * `'2026-07-23T14:02:11.5'` and, always in UTC, `'2026-07-23T14:02:11.5Z'`. Years outside 0000 to 9999
 * have a sign and six or more digits. Some databases also give `'infinity'` and `'-infinity'`, dates with
 * zeros in them (`'0000-00-00'`), and times that are negative or past 24 hours.
 */
export interface TemporalType {
  readonly kind: 'date' | 'time' | 'timestamp' | 'timestamptz';
  /** Digits of a second that the column keeps. The database rounds the rest, not the conversion. */
  readonly precision?: number;
  /**
   * What it holds beyond years 1 to 9999 and times within a day. `wide`: any year, the infinities and
   * 24:00:00. `lenient`: dates with zeros, and times of any length or sign.
   */
  readonly range?: 'wide' | 'lenient';
}

/** Cells are lower-case strings with hyphens. */
export interface UuidType {
  readonly kind: 'uuid';
}

/** Cells are JSON text, so `'null'` and SQL NULL stay apart. */
export interface JsonType {
  readonly kind: 'json';
  /** It keeps the text as written, with repeated names and the order of all. */
  readonly verbatim?: boolean;
}

/** Cells are arrays, nested for more dimensions, or the database's text where an array cannot say it. */
export interface ArrayType {
  readonly kind: 'array';
  readonly element: ColumnType;
}

/** Cells are the database's own text form. */
export interface OtherType {
  readonly kind: 'other';
  /** Money, in whose text the database would take a decimal comma for grouping. */
  readonly isAmount?: boolean;
  /** For a range or multirange, the type of its bounds. */
  readonly bound?: ColumnType;
}

/** A field of records with no schema: cells are any `Value`, read by the JSON rules. Never a target. */
export interface DynamicType {
  readonly kind: 'dynamic';
}

/** A CSV column: cells are text as a person spelled it, and the target's type says how to read it. */
export interface SpelledType {
  readonly kind: 'spelled';
  readonly decimalSeparator?: '.' | ',';
  /** The file may come from where a point groups thousands, so `1.234` is as ambiguous as `1,234`. */
  readonly pointMayGroup?: boolean;
  readonly dateOrder?: 'DMY' | 'MDY';
}

export interface Column {
  readonly name: string;
  readonly type: ColumnType;
}
