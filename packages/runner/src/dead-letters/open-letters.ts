import {
  type DeadLetter,
  type DeleteWhere,
  parseJson,
  type Row,
  type RowChange,
  type StateStore,
} from '@rowline/core';
import type { RouteKey } from '../checkpoints/store';
import { readLines } from './file';
import { letterIn, type Mark, markIn, markOf } from './letter';

/** What is kept in memory of a letter. */
export interface OpenLetter {
  readonly id: string;
  readonly key: string;
  readonly table: string;
  /** The names of its record's fields. Absent for a delete. */
  readonly fields: readonly string[] | undefined;
}

export type Marking = readonly [letter: OpenLetter, mark: Mark];

const tableOf = ({ table }: Pick<DeadLetter, 'table'>): string =>
  JSON.stringify([table?.schema, table?.name]);

/** The dead letters of one sink that are still the newest version of their rows. */
export class OpenLetters {
  readonly #byKey = new Map<string, OpenLetter[]>();
  /** Most letters have the same fields, and share one list of them. */
  readonly #fieldLists = new Map<string, readonly string[]>();

  get isEmpty(): boolean {
    return this.#byKey.size === 0;
  }

  async loadTable(store: StateStore, { job, sink }: RouteKey): Promise<void> {
    for (let page = await store.deadLetters(job); page.length > 0; ) {
      for (const letter of page) if (letter.sink === sink) this.add(letter);
      page = await store.deadLetters(job, page.at(-1)?.id);
    }
  }

  async loadFile(path: string, { job, sink }: RouteKey): Promise<void> {
    const marks = await readMarks(path);
    for await (const lines of readLines(path)) {
      for (const line of lines) {
        const letter = line.includes('"key":') ? letterIn(line) : undefined;
        if (letter?.job === job && letter.sink === sink && !marks.has(letter.id)) this.add(letter);
      }
    }
  }

  add(letter: DeadLetter): void {
    const { id, key, op, record } = letter;
    if (key === undefined || markOf(letter)) return;
    const others = this.#byKey.get(key)?.filter((other) => other.id !== id) ?? [];
    const fields = op === 'delete' || key === id ? undefined : this.#fieldsOf(record);
    this.#byKey.set(key, [...others, { id, key, table: tableOf(letter), fields }]);
  }

  remove({ id, key }: OpenLetter): void {
    const others = this.#byKey.get(key)?.filter((other) => other.id !== id) ?? [];
    if (others.length > 0) this.#byKey.set(key, others);
    else this.#byKey.delete(key);
  }

  has(key: string): boolean {
    return this.#byKey.has(key);
  }

  /** What a later version of a row makes of that row's letters. */
  afterRow(key: string, { op, rows }: RowChange, row: Row): Marking[] {
    const given = new Set(rows.columns.filter((_, at) => row[at] !== undefined).map(({ name }) => name));
    return (this.#byKey.get(key) ?? []).map((letter) => {
      const isReplaced = op === 'delete' || (letter.fields?.every((name) => given.has(name)) ?? true);
      return [letter, isReplaced ? 'superseded' : 'overtaken'];
    });
  }

  afterDeleteWhere(change: DeleteWhere): Marking[] {
    const table = tableOf(change);
    const letters = [...this.#byKey.values()]
      .flat()
      .filter((letter) => !change.table || letter.table === table);
    return letters.map((letter) => [letter, change.where.length === 0 ? 'superseded' : 'overtaken']);
  }

  #fieldsOf(record: string): readonly string[] {
    const names = Object.keys(parseJson(record) as object);
    const label = JSON.stringify(names);
    if (!this.#fieldLists.has(label)) this.#fieldLists.set(label, names);
    return this.#fieldLists.get(label) as readonly string[];
  }
}

/** The marks in a file, by the ids of their letters. */
export async function readMarks(path: string): Promise<Map<string, Mark>> {
  const marks = new Map<string, Mark>();
  for await (const lines of readLines(path)) {
    for (const found of lines.map(markIn)) if (found) marks.set(...found);
  }
  return marks;
}
