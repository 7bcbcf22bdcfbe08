import { type Position, RowlineError } from '@rowline/core';
import type { Tally } from '../table/replica';

const VERSION = 1;

/** What the replicator saves with each transaction. */
export interface Checkpoint {
  readonly source: Position;
  /** The table's last millisecond, which shows whether the checkpoint still describes the table. */
  readonly last?: Tally;
  /** The id of the table's storage, which shows how a table came to be empty. The first release saved none. */
  readonly storage?: string;
}

export function positionOf(checkpoint: Checkpoint): Position {
  const { pages, ...source } = checkpoint.source;
  return { version: VERSION, value: { ...checkpoint, source }, pages, label: source.label };
}

export function checkpointOf({ version, value, pages }: Position): Checkpoint {
  if (version !== VERSION) {
    throw new RowlineError(
      'config',
      'NEWER_POSITION',
      'the checkpoint was saved by a newer timebase-replicator',
    );
  }
  const checkpoint = value as Checkpoint;
  return { ...checkpoint, source: { ...checkpoint.source, pages } };
}
