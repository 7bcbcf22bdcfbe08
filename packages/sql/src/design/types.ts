import type {
  ColumnSchema,
  DatabaseSchema,
  Ddl,
  Kinship,
  OddValue,
  QualifiedName,
  SchemaItem,
  Syntax,
  TableSchema,
} from '../dialect';

export interface DesignRequest {
  readonly source: DatabaseSchema;
  /** What the target has now. A table that is there is not made again, but gets the columns and indexes that it lacks. */
  readonly target: Pick<DatabaseSchema, 'tables' | 'sequences'>;
  /** The tables to design, which are among the source's. */
  readonly tables: readonly TableSchema[];
  readonly ddl: Ddl;
  /** The target's. */
  readonly syntax: Syntax;
  /** The target's name for a column, index or constraint. */
  fit(name: string): string;
  /** The target's name for a table or sequence. */
  place(name: QualifiedName): QualifiedName;
  /** Whether a query gives a row in the target. */
  probe(sql: string): Promise<boolean>;
  /** The type that the user chose for a column, as the target's SQL. */
  typeOverride?(table: TableSchema, column: ColumnSchema): string | undefined;
  /** Whether a column was found to hold such values. */
  holds?(column: ColumnSchema, odd: OddValue): boolean;
  /** Zero dates will be written as NULL. */
  readonly nullsZeroDates?: boolean;
  /** Copy the sequences, types and extensions that none of the tables uses, too. */
  readonly isWhole?: boolean;
}

export interface DesignContext extends DesignRequest {
  readonly kinship: Kinship;
  /** Whether the target has, or can be given, all that these ids stand for. If so, it will be. */
  provide(needs: readonly string[] | undefined): boolean;
  /** Names what keeps `provide` from succeeding. */
  lacking(needs: readonly string[] | undefined): string;
  leaveOut(item: LeftOut): void;
  note(sentence: string): void;
  refuse(sentence: string): void;
}

/** Something of the source's that the target will not have. */
export interface LeftOut extends SchemaItem {
  readonly reason?: string;
}

export interface Design {
  /** Schemas, extensions, types and sequences. */
  readonly prerequisites: readonly Step[];
  readonly tables: readonly TableDesign[];
  readonly foreignKeys: readonly ForeignKeyDesign[];
  /** Steps that join one table to another, and so wait for both. */
  readonly links: readonly Step[];
  readonly leftOut: readonly LeftOut[];
  /** Sentences on what differs in the target, such as a shortened name. */
  readonly notes: readonly string[];
  /** Sentences on why the design cannot be carried out. */
  readonly problems: readonly string[];
}

export interface Step {
  /** For messages: `index "by_day" of "orders"`. */
  readonly label: string;
  readonly statements: readonly string[];
  /** Set for a translation that the rows are right without. If the target refuses it, this is left out. */
  readonly ifRefused?: SchemaItem;
}

export interface TableDesign {
  readonly source: TableSchema;
  readonly name: QualifiedName;
  readonly columns: readonly DesignedColumn[];
  /** Makes the table with no more than it needs to take rows, or adds the columns that it lacks. */
  readonly create: readonly string[];
  /** The keys, indexes and checks that it lacks then. */
  readonly afterLoad: readonly Step[];
}

export interface DesignedColumn {
  readonly source: ColumnSchema;
  readonly name: string;
  /** The target computes it, so it is not copied. */
  readonly isGenerated: boolean;
  /** Set if it holds fewer characters or bytes than the source's column may. */
  readonly longest?: number;
  /** It tells upper from lower case, and the source's column does not. */
  readonly heedsCase?: boolean;
}

export interface ForeignKeyDesign {
  readonly label: string;
  /** The table or partition that has it. */
  readonly table: QualifiedName;
  readonly name: string;
  /** The whole tables whose rows and indexes it needs. */
  readonly tables: readonly QualifiedName[];
  /** Absent if the target has it. */
  readonly add?: string;
  /** Fails, or gives a row, if a row has no parent. */
  readonly validate?: string;
}
