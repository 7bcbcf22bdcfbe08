import { type Cascade, quoted } from '@rowline/core';
import {
  displayName,
  type LoggedTable,
  type QualifiedName,
  type RowEvent,
  type RowImage,
} from '@rowline/sql';
import type { TableState, TableStates } from '../position';
import { isUnloggedCascade } from '../tables/references';
import type { Destination } from './destination';
import { cellKey, cellsOf, isPartial, Route } from './route';
import type { RowStep, Transaction } from './step';

/** A change that cannot be applied as it is, so its table must be copied again. */
export interface Misfit {
  readonly op: 'misfit';
  readonly table: string;
  readonly reason: string;
}

interface Entry {
  readonly route: Route;
  readonly loadedAt: number;
  readonly misfit: Misfit | undefined;

  readonly deletesCascade: boolean;
  /** Where the cells are whose change cascades. */
  readonly cascadingPlaces: readonly number[];
}

interface Link {
  readonly cascade: Cascade;
  readonly parent: Destination;
  readonly parentColumns: readonly string[];
  /** That of the child. */
  readonly loadedAt: number;
}

/** Turns the log's events into steps, and leaves out those that are not followed or were in a snapshot. */
export class Router {
  readonly #destinations: ReadonlyMap<string, Destination>;
  readonly #states: TableStates;
  readonly #entries = new WeakMap<LoggedTable, Entry | null>();
  readonly #links: readonly Link[];
  /** The links whose children have come to need them. It stays the same array until another joins. */
  #cascades: readonly Cascade[] = [];

  constructor(destinations: ReadonlyMap<string, Destination>, states: TableStates, takesCascades: boolean) {
    this.#destinations = destinations;
    this.#states = states;
    this.#links = takesCascades
      ? [...destinations].flatMap(([name, child]) => this.#linksOf(name, child))
      : [];
  }

  /** Where a table goes, if a change at this offset is one that it still needs. */
  destinationOf(table: QualifiedName, offset: number): Destination | undefined {
    const name = displayName(table);
    return offset >= (this.#states.get(name)?.loadedAt ?? 0) ? this.#destinations.get(name) : undefined;
  }

  stepOf(event: RowEvent, transaction: Transaction): RowStep | Misfit | undefined {
    const { op, offset, table } = event;
    let entry = this.#entries.get(table);
    if (entry === undefined) {
      entry = this.#entryFor(table);
      this.#entries.set(table, entry);
    }
    if (!entry || offset < entry.loadedAt) return undefined;
    if (entry.misfit) return entry.misfit;
    const { route } = entry;
    const hasKey = route.keyPlaces.length > 0;
    let { row, before } = event;
    if (op === 'insert') {
      if (isPartial(row)) return misfit(table, 'the log has left columns out of a new row');
      return {
        op,
        route,
        row,
        before,
        oldKey: undefined,
        newKey: undefined,
        cascades: undefined,
        transaction,
      };
    }
    if (!identifies(route, before ?? row)) return misfit(table, 'the log does not say which row has changed');
    const oldKey = hasKey ? route.keyOf(before ?? row) : undefined;
    let newKey = oldKey;
    if (before && hasKey && identifies(route, row)) newKey = route.keyOf(row);
    else if (before && hasKey && hasMoved(route, before, row)) newKey = undefined;
    if (before && isPartial(row)) row = completed(before, row);
    const cascades = event.skipsCascades ? undefined : this.#cascadesOf(entry, event);
    if (hasKey && newKey === oldKey && !cascades) before = undefined;
    return { op, route, row, before, oldKey, newKey, cascades, transaction };
  }

  #entryFor(table: LoggedTable): Entry | null {
    const name = displayName(table);
    const destination = this.#destinations.get(name);
    if (!destination) return null;
    const { loadedAt, shape, dropped = [], key } = this.#states.get(name) as TableState;
    const route = new Route(table, destination);
    const known = new Set([...shape.columns.map((column) => column.name), ...dropped]);
    const stray =
      table.columns.find((column) => !known.has(column.name))?.name ??
      key.find((column) => route.placeOf(column) < 0);
    const links = this.#links.filter(({ parent }) => parent === destination);
    return {
      route,
      loadedAt,
      misfit:
        stray === undefined ? undefined : misfit(table, `its column ${quoted(stray)} has come and gone`),
      deletesCascade: links.some(({ cascade }) => cascade.onDelete),
      cascadingPlaces: links
        .filter(({ cascade }) => cascade.onUpdate)
        .flatMap(({ parentColumns }) => parentColumns.map((column) => route.placeOf(column))),
    };
  }

  #linksOf(name: string, child: Destination): Link[] {
    return child.source.foreignKeys.filter(isUnloggedCascade).flatMap((key) => {
      const parent = this.#destinations.get(displayName(key.parent));
      if (!parent) return [];
      const cascade: Cascade = {
        parent: parent.table,
        parentColumns: key.parentColumns.map(parent.nameOf),
        child: child.table,
        columns: key.columns.map(child.nameOf),
        onDelete: key.onDelete,
        onUpdate: key.onUpdate,
      };
      return {
        cascade,
        parent,
        parentColumns: key.parentColumns,
        loadedAt: this.#states.get(name)?.loadedAt ?? 0,
      };
    });
  }

  #cascadesOf({ deletesCascade, cascadingPlaces }: Entry, { op, offset, row, before }: RowEvent) {
    const cascades =
      op === 'delete'
        ? deletesCascade
        : before && cascadingPlaces.some((place) => differsAt(place, before, row));
    if (!cascades) return undefined;
    const needed = this.#links.filter(({ loadedAt }) => offset >= loadedAt);
    if (needed.length !== this.#cascades.length) this.#cascades = needed.map(({ cascade }) => cascade);
    return this.#cascades;
  }
}

function misfit(table: QualifiedName, reason: string): Misfit {
  return { op: 'misfit', table: displayName(table), reason };
}

/** Whether it has all the cells that identify its row. */
function identifies({ keyPlaces }: Route, image: RowImage): boolean {
  if (!isPartial(image)) return true;
  const cells = cellsOf(image);
  return keyPlaces.length > 0 && keyPlaces.every((place) => cells[place] !== undefined);
}

function hasMoved({ keyPlaces }: Route, before: RowImage, row: RowImage): boolean {
  return keyPlaces.some((place) => differsAt(place, before, row));
}

function differsAt(place: number, before: RowImage, row: RowImage): boolean {
  const [old, cell] = [cellsOf(before)[place], cellsOf(row)[place]];
  if (cell === undefined || cell === old) return false;
  return cell === null || old === null || cellKey(cell) !== cellKey(old);
}

/** Fills in unchanged cells from the old row. A NULL there may only stand for a cell that is outside the key. */
function completed(before: RowImage, row: RowImage): RowImage {
  const old = cellsOf(before);
  return cellsOf(row).map((cell, place) => (cell === undefined ? (old[place] ?? undefined) : cell));
}
