/** Watermarks as canonical text. A bound that is absent is open. */
export interface Bounds {
  readonly from?: string;
  readonly after?: string;
  readonly to?: string;
  readonly before?: string;
}

/** Some ranges of watermarks in ascending order, or the rows that have none. */
export type Ranges = readonly Bounds[] | 'null';
