import type { DatabaseSchema, Ddl, ListedTable, QualifiedName, TableSchema } from '@rowline/sql';
import type { Design, LeftOut, TableDesign } from '@rowline/sql/design';
import type { TableState } from '../table-states';

export interface PlannedColumn {
  readonly source: string;
  readonly target: string;
}

export interface PlannedTable {
  readonly source: ListedTable;
  readonly target: QualifiedName;
  /** Those that are copied, which leaves out any that the target computes. */
  readonly columns: readonly PlannedColumn[];
  /**
   * - `load`: the table is missing or empty.
   * - `replace`: its rows are deleted first. They are those of a load that was cut short, or `overwrite` says so.
   * - `keep`: an earlier run has loaded it.
   */
  readonly action: 'load' | 'replace' | 'keep';
}

export interface SyncPlan {
  /** The largest first. */
  readonly tables: readonly PlannedTable[];
  readonly leftOut: readonly LeftOut[];
  readonly notes: readonly string[];
  /** The DDL in the order in which it runs, with a comment for each load. */
  script(): string[];
}

/** A table of the source, beside what the target has in its place. */
export interface Placement extends Omit<PlannedTable, 'columns'> {
  readonly definition: TableSchema;
  readonly existing?: TableSchema;
  /** As this run begins. */
  readonly state: TableState;
}

export interface TableWork extends Placement, PlannedTable {
  /** Absent for a table that the user made. */
  readonly design?: TableDesign;
}

/** All that the steps need to know. */
export interface Work {
  readonly source: DatabaseSchema;
  readonly ddl: Ddl;
  readonly design: Design;
  readonly tables: readonly TableWork[];
  readonly suspensions: readonly Suspension[];
  readonly leftOut: readonly LeftOut[];
  /** The target's name for a table or sequence of the source. */
  place(name: QualifiedName): QualifiedName;
}

/** Takes one trigger or foreign key off the target. */
export interface Suspension {
  readonly label: string;
  readonly statements: readonly string[];
  /** For a foreign key, which may stay if the role cannot drop it: the whole tables that it joins. */
  readonly link?: { readonly child: QualifiedName; readonly parent: QualifiedName };
}
