import { displayName, type SourceTable } from '@rowline/sql';
import type { Settings } from '../options';
import { isUnloggedCascade } from './references';

/** Why each table that cannot be followed cannot. `takesCascades` says that the sink works out cascades. */
export function refusalsOf(
  tables: readonly SourceTable[],
  { ignoreCascades }: Settings,
  takesCascades: boolean,
): Map<SourceTable, string> {
  const followed = new Set(tables.map(displayName));
  const cascadeRefusal = ({ foreignKeys }: SourceTable): string | undefined => {
    const parents = foreignKeys.filter(isUnloggedCascade).map(({ parent }) => displayName(parent));
    const parent = takesCascades ? parents.find((name) => !followed.has(name)) : parents[0];
    if (parent === undefined || ignoreCascades) return undefined;
    const remedy = takesCascades
      ? `follow ${parent} too`
      : 'write straight to a jdbcsink, which works them out';
    return `its foreign key to ${parent} changes its rows, and the log leaves those changes out; ${remedy}, or set ignoreCascades`;
  };
  const refusals = new Map<SourceTable, string>();
  for (const table of tables) {
    const reason = table.refusal ?? cascadeRefusal(table);
    if (reason)
      refusals.set(
        table,
        `${displayName(table)} cannot be followed unless it is mended or excluded: ${reason}`,
      );
  }
  return refusals;
}
