import { quoted } from '@rowline/core';
import { type Ddl, displayName, type Guard, type QualifiedName } from '@rowline/sql';
import { type ForeignKeyDesign, withPartitions } from '@rowline/sql/design';
import { byName, type Survey } from './placement';
import type { Placement, Suspension } from './plan-types';

interface Taken {
  readonly guards: Guard[];
  readonly foreignKeys: ForeignKeyDesign[];
}

/**
 * Finds what would get in the way of loading tables that exist: triggers, which would change rows, and foreign
 * keys, which would dictate an order and carry a delete to other tables. Each table's state notes its share.
 */
export function setAside(
  survey: Survey,
  ddl: Ddl,
  placements: readonly Placement[],
): { readonly placements: Placement[]; readonly suspensions: Suspension[] } {
  const loading = placements.filter(({ existing, action }) => existing && action !== 'keep');
  const taken = new Map(loading.map((table): [Placement, Taken] => [table, { guards: [], foreignKeys: [] }]));
  const suspensions: Suspension[] = [];

  for (const [table, { guards }] of taken) {
    guards.push(...guardsInTheWay(survey, table));
    suspensions.push(
      ...guards.map(({ kind, name, suspend = [] }) => ({ label: `${kind} ${name}`, statements: suspend })),
    );
  }

  const byTarget = new Map(loading.map((table) => [displayName(table.target), table]));
  const pieces = survey.target.tables.flatMap((whole) =>
    withPartitions(whole).map((piece) => ({ ...piece, whole })),
  );
  const byPiece = byName(pieces);
  for (const piece of pieces) {
    for (const key of piece.foreignKeys) {
      const table = nameOnly(piece);
      const child = nameOnly(piece.whole);
      const parent = nameOnly(byPiece.get(displayName(key.parent))?.whole ?? key.parent);
      const parentLoad = byTarget.get(displayName(parent));
      const owner =
        byTarget.get(displayName(child)) ?? (parentLoad?.action === 'replace' ? parentLoad : undefined);
      if (!owner) continue;
      const label = `foreign key ${quoted(key.name, 200)} of ${displayName(table)}`;
      const isPartitioned = [piece, byPiece.get(displayName(key.parent))].some((end) => end?.partitions);
      const { add, validate } = ddl.addForeignKey(table, key, isPartitioned);
      const checks = key.isUnchecked ? undefined : validate;
      taken
        .get(owner)
        ?.foreignKeys.push({ label, table, name: key.name, tables: [child, parent], add, validate: checks });
      suspensions.push({ label, statements: [ddl.dropForeignKey(table, key.name)], link: { child, parent } });
    }
  }
  return { suspensions, placements: placements.map((table) => withTaken(table, taken.get(table))) };
}

function guardsInTheWay({ settings, refuse }: Survey, { existing, action }: Placement): Guard[] {
  return (existing?.guards ?? []).filter(({ kind, name, events, isStructure, suspend }) => {
    const fires = events.includes('insert') || (action === 'replace' && events.includes('delete'));
    if (!fires || (settings.fireTriggers && !isStructure)) return false;
    const remedy = isStructure ? "run as the table's owner" : 'drop it for the load, or give --fire-triggers';
    if (!suspend)
      refuse(`the ${kind} ${name} would act on the load, and the role cannot suspend it; ${remedy}`);
    return true;
  });
}

/** What an earlier run took, and did not put back, is still owed. */
function withTaken(table: Placement, taken: Taken | undefined): Placement {
  if (!taken) return table;
  const earlier = table.state.setAside;
  const guards = [
    ...taken.guards.map(({ kind, name, restore }) => ({ kind, name, restore })),
    ...(earlier?.guards ?? []),
  ];
  const foreignKeys = [...taken.foreignKeys, ...(earlier?.foreignKeys ?? [])];
  if (guards.length + foreignKeys.length === 0) return table;
  const setAside = {
    guards: distinct(guards, ({ kind, name }) => `${kind} ${name}`),
    foreignKeys: distinct(foreignKeys, ({ label }) => label),
  };
  return { ...table, state: { ...table.state, setAside } };
}

/** The last of each name, in the place of the first. */
export function distinct<Item>(items: readonly Item[], nameOf: (item: Item) => string): Item[] {
  return [...new Map(items.map((item) => [nameOf(item), item])).values()];
}

function nameOnly({ schema, name }: QualifiedName): QualifiedName {
  return { schema, name };
}
