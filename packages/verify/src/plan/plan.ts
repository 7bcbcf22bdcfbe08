import type { TableName } from '@rowline/sql';
import type { Watched } from '../live/jobs';
import type { TableNames } from '../report';
import type { Subject } from './pair';

/** What to compare in one target database. */
export interface Plan {
  readonly target: Omit<Watched, 'tables'> & {
    /** How long a job that follows the source may sleep between its polls. */
    readonly pollMs?: number;
  };
  readonly subjects: readonly Subject[];
  /** The tables that only the source has. */
  readonly missing: readonly TableNames[];
  /** The tables that only the target has. */
  readonly extra: readonly TableNames[];
}

/** For the report. */
export function nameOf({ schema, name }: TableName): string {
  return schema === undefined ? name : `${schema}.${name}`;
}
