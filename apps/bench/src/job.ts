import type { Dataset, Family } from './datasets';
import type { Kind, Lab, Link } from './lab';
import type { Sample } from './measure';
import type { Tool } from './tools';

/** What is to be moved, from where and to where. Rowline and its peers each turn one into a command. */
export interface Job {
  readonly data: Dataset;
  readonly from: Family | 'json' | 'csv';
  /** `timescale` is a hypertable on `ts`, and `json` a file of JSON lines. */
  readonly to: Kind | 'json';
  /** The target starts with half the keys, under other values. */
  readonly upsert?: boolean;
  /** How many tables get the rows; one unless given. */
  readonly copies?: number;
  /** The rows that must not arrive, and whether a constraint of the target is what refuses them. */
  readonly bad?: { readonly where: string; readonly constraint?: boolean };
  /** The source polls this column, and stops once it has caught up. */
  readonly watermark?: string;
  /** Options of Rowline's nodes, beyond those that say where the rows are. */
  readonly source?: object;
  readonly sink?: object;
  readonly sourceLink?: Link;
  readonly sinkLink?: Link;
}

/** One way to do a workload. */
export interface Entrant {
  readonly label: string;
  /** Whether it is another product than Rowline. */
  readonly isPeer?: boolean;
  readonly needs?: Tool;
  /** Makes a fresh target, times one process, and checks what it wrote. */
  run(lab: Lab, rows: number): Promise<Sample>;
}

export const isFile = (end: string): end is 'json' | 'csv' => end === 'json' || end === 'csv';
