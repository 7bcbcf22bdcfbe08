import type { RowChange } from '@rowline/core';
import type { Reference, Table } from '@rowline/sql';
import { cellTexts } from './keys';
import type { PlacedChange } from './placed-change';

type Write = PlacedChange<RowChange>;

/** The changes, cut and ordered so that a row of a table that refers to itself comes after the rows it refers to. */
export async function parentsFirst(changes: readonly PlacedChange[]): Promise<PlacedChange[]> {
  const ordered: PlacedChange[][] = [];
  for (const run of runsOf(changes)) {
    const { table, change } = run[0] as PlacedChange;
    const references = change.op === 'insert' || change.op === 'upsert' ? await table.selfReferences() : [];
    ordered.push(references.length > 0 ? reorder(run as Write[], references) : run);
  }
  return ordered.flat();
}

/** Neighbours with the same table and operation. No row may pass a change of another kind. */
function runsOf(changes: readonly PlacedChange[]): PlacedChange[][] {
  const runs: PlacedChange[][] = [];
  for (const placed of changes) {
    const first = runs.at(-1)?.[0];
    if (first?.table === placed.table && first.change.op === placed.change.op) runs.at(-1)?.push(placed);
    else runs.push([placed]);
  }
  return runs;
}

function reorder(run: readonly Write[], references: readonly Reference[]): Write[] {
  const owners = run.flatMap((placed) => new Array<Write>(placed.change.rows.length).fill(placed));
  const rowsWithin = run.flatMap(({ change }) => Array.from({ length: change.rows.length }, (_, row) => row));
  const parents = references.map((reference) => parentRows(run, reference));
  const pieces: { readonly owner: Write; readonly start: number; end: number }[] = [];
  for (const index of depthFirst(owners.length, parents)) {
    const owner = owners[index] as Write;
    const row = rowsWithin[index] as number;
    const last = pieces.at(-1);
    if (last?.owner === owner && last.end === row) last.end++;
    else pieces.push({ owner, start: row, end: row + 1 });
  }
  return pieces.map(({ owner, start, end }) => ({
    ...owner,
    change: { ...owner.change, rows: owner.change.rows.slice(start, end) },
    firstRow: start,
  }));
}

/** For each row of the run, the first row that it refers to. Moving only a first version keeps a key's order. */
function parentRows(run: readonly Write[], { columns, parentColumns }: Reference): (number | undefined)[] {
  const textsOf = (names: readonly string[]): (string | undefined)[] =>
    run.flatMap(({ table, change }) => [
      ...cellTexts(table.definition as Table, names, table.settings, change.rows),
    ]);
  const firstRows = new Map<string | undefined, number>();
  for (const [row, key] of textsOf(parentColumns).entries()) {
    if (key !== undefined && !firstRows.has(key)) firstRows.set(key, row);
  }
  return textsOf(columns).map((key) => firstRows.get(key));
}

/** Each row after its parents, and otherwise in order. It has a stack of its own, as a chain can be any length. */
function* depthFirst(
  count: number,
  parents: readonly (readonly (number | undefined)[])[],
): Generator<number> {
  const isMet = new Uint8Array(count);
  for (let start = 0; start < count; start++) {
    const path = isMet[start] ? [] : [start];
    while (path.length > 0) {
      const row = path.at(-1) as number;
      isMet[row] = 1;
      const parent = parents.map((of) => of[row]).find((other) => other !== undefined && !isMet[other]);
      if (parent === undefined) yield path.pop() as number;
      else path.push(parent);
    }
  }
}
