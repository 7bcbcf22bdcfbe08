import type { Entrant } from './job';

/** What Rowline is timed beside, and the goal against it. */
export interface Rival {
  readonly entrant: Entrant;
  /** Rowline is to be at least this many times faster. */
  readonly faster?: number;
  /** Rowline is to take at most this many times as long. */
  readonly within?: number;
  /** Its rows, where they differ from Rowline's. */
  readonly rows?: (rowlineRows: number) => number;
}

export interface Workload {
  readonly name: string;
  readonly title: string;
  /** Its rows, from the value of `--rows`. That value unless given. */
  readonly rows?: (base: number) => number;
  /** In place of its group's, for a run too short to time once. */
  readonly repeats?: number;
  readonly subject: Entrant;
  readonly rivals?: readonly Rival[];
  readonly maxSeconds?: number;
  readonly maxMb?: number;
}

export interface Group {
  readonly name: string;
  readonly repeats: number;
  readonly workloads: readonly Workload[];
}

export const times =
  (factor: number) =>
  (rows: number): number =>
    Math.max(1, Math.round(rows * factor));

export const FLAT_MEMORY_MB = 150;
