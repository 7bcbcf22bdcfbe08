import type { RowSet } from '../contracts/rows';

/** The sink at the end of a pipeline, as a source at its start needs to know it. */
export interface Downstream {
  /** Aborts when the sink wants no more, even if the source is waiting for rows. */
  readonly signal: AbortSignal;
  /** The source is handing out this record, which it made of that row. */
  handedOut(record: object, data: RowSet, row: number): void;
}

let pulling: Downstream | undefined;

/**
 * Asks for the first item of a pipeline. Generators run at once until they wait, so a source behind any number of
 * them starts within this call, and `currentDownstream` then tells it who is asking. Nothing else could reach it.
 */
export function pullFor<Result>(downstream: Downstream, pull: () => Result): Result {
  const outer = pulling;
  pulling = downstream;
  try {
    return pull();
  } finally {
    pulling = outer;
  }
}

export function currentDownstream(): Downstream | undefined {
  return pulling;
}
