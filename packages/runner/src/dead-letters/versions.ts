import type { Batch, DeadLetter, Row, RowChange, SinkSession } from '@rowline/core';
import type { Route } from '../graph/routes';
import type { Settings } from '../settings';
import type { Mark } from './letter';
import { type Marking, type OpenLetter, OpenLetters } from './open-letters';

/** Whether a row that has reached the sink can be changed or deleted by a later one. */
export function changesRows({ source, sink }: Route): boolean {
  const { onRepeat, replacesRows = false } = sink.node;
  return onRepeat === 'updates' || replacesRows || source.node.emits.some((op) => op !== 'insert');
}

const shared = new WeakMap<Settings, Map<string, OpenLetters>>();

/** All the parts and sources of a job that feed one sink see the same letters. */
export function openLettersOf(settings: Settings, sink: string, inTable: boolean): OpenLetters {
  const bySink = shared.get(settings) ?? new Map<string, OpenLetters>();
  const name = JSON.stringify([sink, inTable]);
  const letters = bySink.get(name) ?? new OpenLetters();
  shared.set(settings, bySink.set(name, letters));
  return letters;
}

/** Gives the letter for a row that the sink refused, and says so if it is stored already. */
export type LetterFor = (change: number, row: number, key: string) => DeadLetter | 'stored' | undefined;

/** Follows the rows of one part in order, and finds the dead letters that each makes out of date. */
export class VersionWatch {
  readonly letters: OpenLetters;
  /** The read has started again, so a row may be older than a letter that is stored already. */
  isRereading = false;
  readonly #session: SinkSession;
  /** What the open transaction has marked. */
  readonly #marked = new Set<OpenLetter>();

  constructor(letters: OpenLetters, session: SinkSession) {
    this.letters = letters;
    this.#session = session;
  }

  /** Forgets the marks of a transaction that rolled back. */
  rolledBack(): void {
    this.#marked.clear();
  }

  /** The marks so far are stored for good. */
  settle(): void {
    for (const letter of this.#marked) this.letters.remove(letter);
    this.#marked.clear();
  }

  /** Call it for each batch that was applied. It takes in the batch's own letters on the way. */
  marksAfter({ changes }: Batch, letterFor: LetterFor): (readonly [id: string, mark: Mark])[] {
    const marks: (readonly [string, Mark])[] = [];
    const note = (markings: readonly Marking[]): void => {
      for (const [letter, mark] of markings) {
        if (!this.#marked.has(letter)) marks.push([letter.id, this.isRereading ? 'overtaken' : mark]);
        this.#marked.add(letter);
      }
    };
    for (const [index, change] of changes.entries()) {
      if (change.op === 'deleteWhere') note(this.letters.afterDeleteWhere(change));
      else if (change.op !== 'define') this.#follow(change, (row, key) => letterFor(index, row, key), note);
    }
    return marks;
  }

  #follow(
    change: RowChange,
    letterFor: (row: number, key: string) => ReturnType<LetterFor>,
    note: (markings: readonly Marking[]) => void,
  ): void {
    let rows: readonly Row[] | undefined;
    const oldKeys = change.before && this.#session.rowKeys?.({ ...change, rows: change.before });
    for (const [row, key] of (this.#session.rowKeys?.(change) ?? []).entries()) {
      if (key === undefined) continue;
      const letter = letterFor(row, key);
      if (letter === 'stored') continue;
      const oldKey = oldKeys?.[row];
      // The row has moved to another key, so a letter for the old one would bring it back.
      if (oldKey !== undefined && oldKey !== key)
        note(this.letters.afterRow(oldKey, { ...change, op: 'delete' }, []));
      if (this.letters.has(key)) {
        rows ??= change.rows.rows();
        note(this.letters.afterRow(key, change, rows[row] as Row));
      }
      if (letter) this.letters.add(letter);
    }
  }
}
