import type { Change, RowChange, TableRef } from '@rowline/core';
import type { RowImage } from '@rowline/sql';
import type { Destination } from './destination';
import { inOrder } from './in-order';
import { isPartial, overlay, type Route } from './route';
import type { RowStep, Step } from './step';

type Outcome = Record<'inserts' | 'updates' | 'deletes', RowImage[]>;

/** What some steps come to for one key. */
interface Fate {
  /** The target has a row with this key before the steps. */
  readonly existed: boolean;
  /** The row's last values, if the steps gave any. */
  row: RowImage | undefined;
  /** Set if the last step deleted the row: any image that has its key. */
  deleted: RowImage | undefined;
  /** Set if the row that existed was deleted, even if another has taken its key since. */
  displaced: RowImage | undefined;
}

/**
 * Changes that have the same effect as the steps, with one change for each table and operation where that can be.
 * With `keepsDeleted`, a row is written with its last values before it is deleted.
 */
export function merge(steps: readonly Step[], keepsDeleted: boolean): Change[] {
  const changes: Change[] = [];
  let tables = new Map<Destination, TableSteps>();
  let apart: Step[] = [];
  const flush = (): void => {
    for (const change of changesOf([...tables.values()])) changes.push(change);
    for (const change of inOrder(apart)) changes.push(change);
    tables = new Map();
    apart = [];
  };
  for (const step of steps) {
    if (step.op === 'truncate' || !canMerge(step, keepsDeleted)) {
      apart.push(step);
      continue;
    }
    const { route } = step;
    let table = tables.get(route.destination);
    if (apart.length > 0 || (table && table.route !== route)) {
      flush();
      table = undefined;
    }
    if (!table) {
      table = new TableSteps(route, keepsDeleted);
      tables.set(route.destination, table);
    }
    table.add(step);
  }
  flush();
  return changes;
}

/** For a target whose foreign keys are off: one table after another, in the order of the log where `isOrdered`. */
export function tableByTable(
  steps: readonly Step[],
  keepsDeleted: boolean,
  isOrdered: (table: TableRef) => boolean,
): Change[] {
  const parts: Change[][] = [];
  const tables = new Map<Destination, Step[]>();
  const flush = (): void => {
    for (const [{ table }, own] of tables)
      parts.push(isOrdered(table) ? inOrder(own) : merge(own, keepsDeleted));
    tables.clear();
  };
  for (const step of steps) {
    const destination = step.op === 'truncate' ? step.destination : step.route.destination;
    // What a cascade reaches depends on the rows of other tables.
    if (step.op !== 'truncate' && step.cascades) {
      flush();
      parts.push(inOrder([step]));
    } else if (!tables.get(destination)?.push(step)) tables.set(destination, [step]);
  }
  flush();
  return parts.flat();
}

/** A change of key is a delete and an insert, unless that would lose cells that only the target has. */
function canMerge({ before, row, newKey, route, cascades }: RowStep, keepsDeleted: boolean): boolean {
  if (cascades) return false;
  if (!before) return true;
  return !keepsDeleted && !isPartial(row) && (newKey !== undefined || route.keyPlaces.length === 0);
}

/**
 * In an order that the target's keys are likely to accept. Deletes free unique values, so they come first, except
 * those of parents, which must wait for their children to move. Parents are written before their children.
 */
function changesOf(tables: TableSteps[]): RowChange[] {
  tables.sort((a, b) => a.route.destination.rank - b.route.destination.rank);
  const [early, writes, late]: [RowChange[], RowChange[], RowChange[]] = [[], [], []];
  for (const table of tables) {
    const { route } = table;
    const { inserts, updates, deletes } = table.outcome();
    const add = (changes: RowChange[], op: RowChange['op'], images: readonly RowImage[]): void => {
      if (images.length === 0) return;
      const rows = op === 'delete' ? route.identities(images) : route.rows(images);
      changes.push({ op, table: route.destination.table, rows });
    };
    add(table.deletesFirst ? early : late, 'delete', deletes);
    // Apart, so that the whole rows can stay as bytes.
    add(
      writes,
      'update',
      updates.filter((row) => !isPartial(row)),
    );
    add(writes, 'update', updates.filter(isPartial));
    add(writes, 'insert', inserts);
  }
  return [...early, ...writes, ...late.reverse()];
}

/** Gathers the steps of one table. */
class TableSteps {
  readonly route: Route;
  readonly deletesFirst: boolean;
  readonly #keepsDeleted: boolean;
  /** The inserts of a table that has had nothing else, whose keys need not be looked at, or of one with no key. */
  #inserts: RowImage[] = [];
  readonly #keylessDeletes: RowImage[] = [];
  #fates: Map<string | number, Fate> | undefined;

  constructor(route: Route, keepsDeleted: boolean) {
    this.route = route;
    // With no key, a delete may be for a row that these same steps insert.
    this.deletesFirst = !keepsDeleted && !route.destination.isParent && route.keyPlaces.length > 0;
    this.#keepsDeleted = keepsDeleted;
  }

  add({ op, row, before, oldKey, newKey }: RowStep): void {
    if (op === 'insert') {
      if (this.#fates) this.#write(this.route.keyOf(row), row, false);
      else this.#inserts.push(row);
    } else if (oldKey === undefined) {
      this.#keylessDeletes.push(before ?? row);
      if (op === 'update') this.#inserts.push(row);
    } else if (op === 'delete') this.#delete(oldKey, row);
    else if (!before) this.#write(oldKey, row, true);
    else {
      this.#delete(oldKey, before);
      this.#write(newKey as string | number, row, false);
    }
  }

  outcome(): Outcome {
    if (this.#keylessDeletes.length > 0 && !this.#keepsDeleted) return this.#keylessOutcome();
    const outcome = { inserts: this.#inserts, updates: [] as RowImage[], deletes: this.#keylessDeletes };
    for (const { existed, row, deleted, displaced } of this.#fates?.values() ?? []) {
      const isReplaced = displaced !== undefined && this.deletesFirst;
      if (isReplaced) outcome.deletes.push(displaced);
      else if (deleted && (existed || this.#keepsDeleted)) outcome.deletes.push(deleted);
      if (!row || (deleted && !this.#keepsDeleted)) continue;
      (existed && !isReplaced ? outcome.updates : outcome.inserts).push(row);
    }
    return outcome;
  }

  /** A delete takes back the insert of an equal row. That saves the target a search of the whole table. */
  #keylessOutcome(): Outcome {
    const inserted = new Map<string, RowImage[]>();
    for (const row of this.#inserts) {
      const key = this.route.wholeKeyOf(row);
      if (!inserted.get(key)?.push(row)) inserted.set(key, [row]);
    }
    const deletes = this.#keylessDeletes.filter((row) => !inserted.get(this.route.wholeKeyOf(row))?.pop());
    return { inserts: [...inserted.values()].flat(), updates: [], deletes };
  }

  #write(key: string | number, row: RowImage, existed: boolean): void {
    const fate = this.#fateOf(key, existed);
    fate.row = fate.row ? overlay(fate.row, row) : row;
    fate.deleted = undefined;
  }

  #delete(key: string | number, row: RowImage): void {
    const fate = this.#fateOf(key, true);
    fate.deleted = row;
    if (fate.existed) fate.displaced = row;
  }

  #fateOf(key: string | number, existed: boolean): Fate {
    if (!this.#fates) {
      this.#fates = new Map();
      for (const row of this.#inserts) this.#write(this.route.keyOf(row), row, false);
      this.#inserts = [];
    }
    let fate = this.#fates.get(key);
    if (!fate) {
      fate = { existed, row: undefined, deleted: undefined, displaced: undefined };
      this.#fates.set(key, fate);
    }
    return fate;
  }
}
