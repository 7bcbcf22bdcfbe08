import { quoted } from '@rowline/core';
import type { ColumnShape, SourceTable, TableShape } from '@rowline/sql';
import type { TableState } from '../position';

/** How a table differs from what the checkpoint remembers. Each reason is a clause. */
export interface Difference {
  readonly added: readonly string[];
  readonly dropped: readonly string[];
  /** Its rows have changed in a way that the log does not show. */
  readonly reloadReason?: string;
  /** Someone must change the target first. */
  readonly stopReason?: string;
}

const INTEGERS = ['tinyint', 'smallint', 'mediumint', 'int', 'integer', 'bigint'];
const LABELS = /^(enum|set)\(/;
const TEXT = /^(?:character varying|varchar|(?:tiny|medium|long)?text)\b/;

export function compareTable(saved: TableState, { shape: now, key }: SourceTable): Difference {
  const was = saved.shape;
  const isSameTable = was.id === now.id;
  const named = ({ columns }: TableShape, name: string) => columns.find((column) => column.name === name);
  const added = now.columns.filter(({ name }) => !named(was, name));
  const dropped = was.columns.filter(({ name }) => !named(now, name));
  const kept = now.columns.flatMap((column): Pair[] => {
    const before = named(was, column.name);
    return before ? [[before, column]] : [];
  });

  const stopReason = (): string | undefined => {
    // Where columns have no ids, a new name in the place of an old one, with its type, is taken for a rename.
    const isSame = (old: ColumnShape, column: ColumnShape): boolean =>
      column.id === undefined
        ? was.columns.indexOf(old) === now.columns.indexOf(column) && old.type === column.type
        : isSameTable && old.id === column.id;
    for (const column of added) {
      const old = dropped.find((candidate) => isSame(candidate, column));
      if (old) return `its column ${quoted(old.name)} was renamed to ${quoted(column.name)}`;
    }
    const [before, after] = kept.find(([old, column]) => !isSafeRetype(old.type, column.type)) ?? [];
    if (before && after)
      return `its column ${quoted(after.name)} has changed from ${before.type} to ${after.type}`;
    if (`${saved.key}` !== `${key}`)
      return `its key has changed from (${saved.key.join(', ')}) to (${key.join(', ')})`;
    return undefined;
  };

  const reloadReason = (): string | undefined => {
    if (saved.status === 'gone' || !isSameTable) return 'it was replaced, or was not followed for a while';
    const partitions = now.partitions ?? [];
    const [oldIds, ids] = [was.partitions ?? [], partitions].map((list) => new Set(list.map(({ id }) => id)));
    if ([...(oldIds ?? [])].some((id) => !ids?.has(id)))
      return 'a partition was detached, dropped or rewritten';
    if (partitions.some(({ id, wasAttached }) => wasAttached && !oldIds?.has(id)))
      return 'a partition was attached';
    const isRewritten = was.storage !== now.storage;
    const filled = added.find(
      ({ name, isBackfilled }) => isBackfilled || isRewritten || saved.dropped?.includes(name),
    );
    if (filled) return `its new column ${quoted(filled.name)} may have values in the old rows`;
    const [, altered] =
      kept.find(([old, column]) => old.id !== column.id || (isRewritten && old.version !== column.version)) ??
      [];
    return altered && `its column ${quoted(altered.name)} was altered`;
  };

  return {
    added: added.map(({ name }) => name),
    dropped: dropped.map(({ name }) => name),
    stopReason: stopReason(),
    reloadReason: reloadReason(),
  };
}

type Pair = readonly [ColumnShape, ColumnShape];

/** A column of the old type holds a value of the new one exactly, or else refuses it. It never rounds it. */
function isSafeRetype(from: string, to: string): boolean {
  const isInteger = (type: string): boolean => INTEGERS.includes(/^\w+(?=$|[ (])/.exec(type)?.[0] ?? '');
  if (from === to || (isInteger(from) && isInteger(to))) return true;
  if (LABELS.test(from)) return LABELS.exec(from)?.[1] === LABELS.exec(to)?.[1];
  return TEXT.test(from) && TEXT.test(to) && from.endsWith(']') === to.endsWith(']');
}
