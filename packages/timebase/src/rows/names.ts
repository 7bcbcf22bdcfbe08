import type { Leaf } from './unfold';

export const TIME_COLUMN = 'eventtime';
export const SYMBOL_COLUMN = 'symbol';

/** PostgreSQL's limit, which is also the shortest among the databases that Rowline writes to. */
const LONGEST_NAME_BYTES = 63;
const RESERVED = ['id', TIME_COLUMN, SYMBOL_COLUMN, 'tableoid', 'xmin', 'cmin', 'xmax', 'cmax', 'ctid'];

/** Cuts a name, between characters, so that it fits PostgreSQL together with an ASCII suffix. */
export function fitName(name: string, suffix = ''): string {
  const { read } = new TextEncoder().encodeInto(name, new Uint8Array(LONGEST_NAME_BYTES - suffix.length));
  return name.slice(0, read) + suffix;
}

/** As PostgreSQL folds an unquoted name, which is how the Java replicator's columns got theirs. */
function folded({ label }: Leaf): string {
  return label.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}

/**
 * A distinct column name for each leaf. `settled` gives the names of leaves that have had one before, by
 * key, and no other leaf takes those. Where a name is taken, the leaf gets `name_2`, `name_3` and so on.
 */
export function columnNames(
  leaves: readonly Leaf[],
  settled: ReadonlyMap<string, string> = new Map(),
): string[] {
  const names = new Map(settled);
  const taken = new Set([...RESERVED, ...settled.values()]);
  const claim = (leaf: Leaf, suffix: string): void => {
    const name = fitName(folded(leaf), suffix);
    if (names.has(leaf.key) || taken.has(name)) return;
    names.set(leaf.key, name);
    taken.add(name);
  };
  // The order of classes in a schema means nothing, so it must not decide who gets a name.
  const rank = (leaf: Leaf): string => {
    return `${leaf.key.endsWith('null]') ? 0 : 1}${leaf.label === folded(leaf) ? 0 : 1}${leaf.key}`;
  };
  const ordered = leaves.toSorted((left, right) => (rank(left) < rank(right) ? -1 : 1));
  for (const leaf of ordered) claim(leaf, '');
  for (const leaf of ordered) for (let number = 2; !names.has(leaf.key); number++) claim(leaf, `_${number}`);
  return leaves.map((leaf) => names.get(leaf.key) as string);
}
