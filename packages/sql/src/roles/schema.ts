import type { Column } from '@rowline/core';
import type { TableName } from '../table';
import type { ExpressionStyle } from './expressions';

export type QualifiedName = Required<TableName>;

/** The definitions of some tables of a database, with enough beside them to make the same elsewhere. */
export interface DatabaseSchema {
  /** Such as `MariaDB`. SQL that one server of a product wrote, another can read. */
  readonly product: string;
  /** Products of one family share their column types. */
  readonly family: string;
  readonly identity: DatabaseIdentity;
  readonly expressions: ExpressionStyle;
  readonly tables: readonly TableSchema[];
  /** Those with a name of their own, whichever tables use them. */
  readonly sequences: readonly NamedSequence[];
  /** All that a `needs` may name, besides sequences. */
  readonly objects: readonly SupportObject[];
  /** Views, routines and the like, which are never copied. */
  readonly others: readonly SchemaItem[];
}

export interface DatabaseIdentity {
  /** The same by whatever address it is reached. Tables of the same name in it are the same table. */
  readonly id: string;
  /** What a standby shares with its primary. So may a restored backup. */
  readonly lineage?: string;
  readonly isStandby?: boolean;
}

export interface SchemaItem {
  /** In the singular: `view`. */
  readonly kind: string;
  readonly name: string;
}

/** SQL as the source wrote it. */
export interface NativeSql {
  readonly sql: string;
  /** The ids of the objects and sequences that it names. */
  readonly needs?: readonly string[];
}

/** A type, extension or function that a definition names. */
export interface SupportObject extends SchemaItem {
  readonly id: string;
  readonly needs: readonly string[];
  /** A query that gives a row in a database that has it. */
  readonly probe: string;
  /** Statements that make it. Those whose own `needs` cannot be met are left out. None if it is not copied. */
  readonly create: readonly NativeSql[];
  /** Queries may use it though no table does, so a copy of the whole database has it. */
  readonly standsAlone?: boolean;
  /** A query that gives a row in a database where it can be made. */
  readonly canCreate?: string;
}

export interface TableSchema extends QualifiedName {
  /** Changes when the table is dropped and made again, and at no other time. */
  readonly id?: string;
  readonly columns: readonly ColumnSchema[];
  readonly indexes: readonly IndexSchema[];
  readonly checks: readonly CheckSchema[];
  readonly foreignKeys: readonly ForeignKeySchema[];
  readonly guards: readonly Guard[];
  readonly comment?: string;
  /** What follows the list of columns in CREATE TABLE. */
  readonly options?: NativeSql;
  /** Partitions that are tables with indexes and keys of their own, parents first. */
  readonly partitions?: readonly TableSchema[];
  /** The tables that it inherits from. */
  readonly parents?: readonly QualifiedName[];
  /** Traits that only its own product has, such as partitioning. */
  readonly features?: readonly TableFeature[];
  /** Why its rows cannot all be read, if they cannot. */
  readonly unreadable?: string;
}

export interface TableFeature extends SchemaItem {
  readonly needs?: readonly string[];
  /** Run once the table is made. `place` gives the SQL name of a source's table in the target. Absent if it is never copied. */
  readonly create?: (place: (table: QualifiedName) => string) => readonly string[];
}

export interface ColumnSchema extends Column {
  /** The type as the database spells it: `numeric(18,4)`. */
  readonly nativeType: string;
  /** The type with its collation, and all else that its own product needs to make the same. */
  readonly declaration: NativeSql;
  readonly collation?: string;
  readonly ignoresCase?: boolean;
  /** Of an enum, in their order. */
  readonly labels?: readonly string[];
  readonly nullable: boolean;
  readonly default?: NativeSql;
  readonly generated?: NativeSql & { readonly isStored: boolean };
  /** The column numbers its rows by itself, or from a sequence. */
  readonly counter?: Counter | NamedSequence;
  /** The value that an UPDATE gives it, as SQL. */
  readonly onUpdate?: string;
  readonly comment?: string;
  /** What ends its definition, such as `INVISIBLE`. */
  readonly attributes?: string;
  /** What its type adds, and another product must be told column by column. */
  readonly domain?: {
    readonly nullable: boolean;
    readonly default?: string;
    readonly checks: readonly string[];
  };
  /** Conditions that find the values which other databases' columns of this kind cannot hold. */
  readonly oddValues?: Partial<Record<OddValue, string>>;
}

/** `long-time` is negative or past a day. `no-label` is an enum's value that is none of its labels. */
export type OddValue = 'zero-date' | 'long-time' | 'no-label';

export interface Counter {
  /** Absent if the role may not read it. */
  readonly next?: bigint;
  readonly increment: bigint;
  /** It refuses values that are given. */
  readonly isAlways?: boolean;
  /** Its bounds and the like, for its own product. */
  readonly options?: string;
}

export interface NamedSequence extends Counter, QualifiedName {
  readonly id: string;
  /** It is dropped with the column that uses it. */
  readonly isOwned?: boolean;
}

export interface IndexSchema {
  /** Absent where the database does not name it. */
  readonly name?: string;
  readonly role: 'primary' | 'unique' | 'index';
  readonly parts: readonly IndexPart[];
  readonly where?: string;
  /** Set unless it is an ordinary index: `gin`, `fulltext`. */
  readonly method?: string;
  /** It is declared as a constraint of the table. */
  readonly isConstraint?: boolean;
  /** For its own product, in place of the parts: all that follows its name, or that of its table. */
  readonly definition?: NativeSql;
  /** For its own product, what follows the parts. */
  readonly attributes?: string;
}

export interface IndexPart {
  /** One of `column` and `expression` is set. */
  readonly column?: string;
  readonly expression?: string;
  /** Only this many characters or bytes are indexed. */
  readonly prefix?: number;
  readonly isDescending?: boolean;
}

export interface CheckSchema {
  readonly name: string;
  readonly condition: NativeSql;
  /** Rows that are there already may break it. */
  readonly isUnchecked?: boolean;
  /** For its own product, what follows the condition. */
  readonly attributes?: string;
}

export interface ForeignKeySchema {
  readonly name: string;
  readonly columns: readonly string[];
  readonly parent: QualifiedName;
  readonly parentColumns: readonly string[];
  /** In SQL's words, such as `SET NULL`. Absent for NO ACTION. */
  readonly onDelete?: string;
  readonly onUpdate?: string;
  readonly deferrable?: 'IMMEDIATE' | 'DEFERRED';
  /** Rows that are there already may break it. */
  readonly isUnchecked?: boolean;
  /** For its own product, in place of the above: the SQL before and after the name of the parent. */
  readonly definition?: readonly [string, string];
}

/** A trigger or the like. It would change the rows that are loaded into its table, or other rows with them. */
export interface Guard extends SchemaItem {
  readonly events: readonly ('insert' | 'update' | 'delete')[];
  /** It is part of how tables are defined, and so is copied with them. */
  readonly isStructure?: boolean;
  /** Absent if the role could not put it back as it is. */
  readonly suspend?: readonly string[];
  readonly restore: readonly string[];
}
