/** Plain data, which `JSON.stringify` keeps whole. */
export interface VerifyReport {
  /** Every table was compared, and nothing differs. */
  readonly equal: boolean;
  readonly tables: readonly TableReport[];
  readonly elapsedMs: number;
}

export interface Progress {
  readonly tables: number;
  /** The tables that have been compared at least once. */
  readonly compared: number;
  /** Read from the source so far, some of them more than once. */
  readonly rows: number;
}

export interface TableNames {
  /** Such as `public.orders`. Absent for a table that only the target has. */
  readonly source?: string;
  readonly target: string;
}

export interface TableReport extends TableNames {
  /** `missing` and `extra` are tables that only the source, or only the target, has. */
  readonly status: 'equal' | 'different' | 'missing' | 'extra' | 'failed';
  /** The columns that rows were paired by. With none, the tables were compared as bags of rows. */
  readonly key: readonly string[];
  readonly method?: 'rows' | 'checksums';
  readonly sourceRows: number;
  readonly targetRows: number;
  /** Rows that only the source has. */
  readonly missing: number;
  /** Rows that only the target has. */
  readonly extra: number;
  readonly changed: number;
  /** Rows that differed at first only because a job had yet to deliver them. */
  readonly inFlight: number;
  readonly missingColumns: readonly string[];
  readonly extraColumns: readonly string[];
  /** The first few of each kind. */
  readonly differences: readonly RowDifference[];
  /** What a repair wrote, or in a dry run would write. */
  readonly repair?: RepairCounts;
  /** Why a repair left some rows as they were. */
  readonly refusal?: string;
  /** Why it `failed`. */
  readonly error?: { readonly code: string; readonly message: string };
}

export interface RepairCounts {
  readonly inserted: number;
  readonly updated: number;
  readonly deleted: number;
}

/** A value as text, with binary data in Base64, or `null` for NULL. */
export type ValueText = string | null;

export interface RowDifference {
  readonly kind: 'missing' | 'extra' | 'changed';
  /** In a table with no key, the whole row. */
  readonly key: Readonly<Record<string, ValueText>>;
  /** More than 1 for equal rows of a table with no key. */
  readonly count: number;
  /** For a changed row, the columns that differ. */
  readonly columns: readonly ColumnDifference[];
}

export interface ColumnDifference {
  readonly name: string;
  readonly source: ValueText;
  readonly target: ValueText;
  /** Why the target's column cannot hold the source's value, if it cannot. */
  readonly problem?: string;
}
