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
  /** The database reads and writes it as an amount of money, in this spelling. The cells are still plain. */
  readonly currency?: Currency;
}

export interface Currency {
  /** The text around an amount, with `#` for its digits: `$#` and `-$#`. */
  readonly positive: string;
  readonly negative: string;
  readonly decimalSeparator: string;
  readonly groupSeparator: string;
  readonly groupSize: number;
}

/** Cells are numbers. A 32-bit float is the shortest decimal that names it: 0.1, not 0.10000000149. */
export interface FloatType {
  readonly kind: 'float';
  readonly bits: 32 | 64;
  readonly finiteOnly?: boolean;
  /** It has one zero, so -0 is written as 0. */
  readonly unsignedZero?: boolean;
  /** As in `FLOAT(10,6)`: a cell is the decimal that the database shows, not the float that it stores for it. */
  readonly fixedPoint?: { readonly scale: number; readonly storedBits: 32 | 64 };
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
  readonly format?: EnumFormat | SetFormat | XmlFormat;
}

/** Cells are Buffers. */
export interface BinaryType {
  readonly kind: 'binary';
  readonly length?: number;
  /** Padded with zeros to `length`, so a shorter value would change. */
  readonly fixed?: boolean;
  readonly refusesEmpty?: boolean;
  readonly format?: GeometryFormat | VectorFormat | HierarchyFormat;
}

/** Cells are strings of `0` and `1`. */
export interface BitsType {
  readonly kind: 'bits';
  readonly length?: number;
  readonly fixed?: boolean;
  /** The bits are a binary number, so zeros on the left mean nothing. */
  readonly isNumber?: boolean;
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
  /**
   * A `timestamptz` that also keeps the offset it was written with. A cell then notes any but UTC after its
   * instant, as `'2026-07-23T14:02:11Z[+02:00]'`. Records, JSON and `cellText` give the instant alone.
   */
  readonly keepsOffset?: boolean;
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
  readonly format?: Exclude<Format, EnumFormat | SetFormat | HierarchyFormat>;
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
  /** Only the look of its cells speaks for a decimal comma, so `1,5` may also be a list. */
  readonly mayBeList?: boolean;
  readonly dateOrder?: 'DMY' | 'MDY';
  /** The file has no header, so `column1` stands for the first column of the target, and so on. */
  readonly isPositional?: boolean;
}

export interface Column {
  readonly name: string;
  readonly type: ColumnType;
}

/**
 * What the text or bytes of a cell stand for. The cell keeps its database's spelling, and conversion reads
 * that spelling whenever the target has another: a MySQL point becomes a PostgreSQL one, or GeoJSON.
 */
export type Format =
  | CompositeFormat
  | EnumFormat
  | GeometryFormat
  | HierarchyFormat
  | HstoreFormat
  | IntervalFormat
  | SetFormat
  | VariantFormat
  | VectorFormat
  | XmlFormat
  | ZonedTimeFormat;

/** PostgreSQL's `(1,"a b")`. */
export interface CompositeFormat {
  readonly name: 'composite';
  readonly fields: readonly Column[];
}

/** One label of a list. It is a word, and never a JSON document. */
export interface EnumFormat {
  readonly name: 'enum';
}

export interface GeometryFormat {
  readonly name: 'geometry';
  /**
   * `mysql` is an SRID and then WKB, and `postgis` is extended WKB in hexadecimal. As a target, SQL Server's own
   * two also get strings, which are EWKT for the server to read. The rest are PostgreSQL's built-in types.
   */
  readonly encoding:
    | 'mysql'
    | 'postgis'
    | 'sqlserver-geometry'
    | 'sqlserver-geography'
    | 'point'
    | 'lseg'
    | 'path'
    | 'polygon'
    | 'box';
  /** The column's reference system, which is given to a value that names none. */
  readonly srid?: number;
}

/** The bytes of SQL Server's `hierarchyid`, which stand for a path such as `/1/2.5/`. */
export interface HierarchyFormat {
  readonly name: 'hierarchy';
}

/** `"a"=>"1", "b"=>NULL`. */
export interface HstoreFormat {
  readonly name: 'hstore';
}

export interface IntervalFormat {
  readonly name: 'interval';
  /** `1 year 2 mons -3 days +04:05:06`, or one of the SQL standard's `+03 04:05:06` and `+01-02`. */
  readonly style: 'postgres' | 'day-to-second' | 'year-to-month';
  /** The column would cut off anything finer. */
  readonly smallestUnit?: 'year' | 'month' | 'day' | 'hour' | 'minute';
}

/** MySQL's `a,b`: members of a list, none of which has a comma. */
export interface SetFormat {
  readonly name: 'set';
}

/** A column that keeps each value's own type. Only a target: cells are a kind, a colon and text, as `integer:5`. */
export interface VariantFormat {
  readonly name: 'variant';
}

/** Bytes are little-endian 32-bit floats. Text is `[1,2.5]`, or if `sparse`, pgvector's `{1:1,2:2.5}/3`. */
export interface VectorFormat {
  readonly name: 'vector';
  readonly sparse?: boolean;
}

export interface XmlFormat {
  readonly name: 'xml';
}

/** A time of day with an offset: `14:02:11.5+02`. */
export interface ZonedTimeFormat {
  readonly name: 'zoned-time';
}
