import type { Batch, Change, Position } from '@rowline/core';
import { raceAbort } from '@rowline/core/internal';
import type { LogPlace, LogSession } from '@rowline/sql';
import { type Mark, positionOf, type TableStates } from '../position';

/** How far one read has come, and how much of that the sink has committed. */
export class Progress {
  mark: Mark;
  states: TableStates;
  readonly #log: LogSession;
  readonly #signal: AbortSignal;
  #listener: (() => void) | undefined;
  /** The last position that was given out, until it is committed. */
  #awaited: Position | undefined;

  constructor(mark: Mark, states: TableStates, log: LogSession, signal: AbortSignal) {
    this.mark = mark;
    this.states = states;
    this.#log = log;
    this.#signal = signal;
  }

  get isCommitted(): boolean {
    return this.#awaited === undefined;
  }

  moveTo(place: LogPlace | undefined, time: number): void {
    this.mark = { name: this.mark.name, place, time };
  }

  /** A batch that ends a transaction at the present mark. */
  batch(changes: readonly Change[]): Batch {
    const { place } = this.mark;
    this.#awaited = positionOf(
      { ...this.mark },
      this.states,
      place ? this.#log.label(place) : 'before the first load',
    );
    return { changes, position: this.#awaited };
  }

  /** Has the sink commit the present mark, and waits until it has. */
  async *commit(changes: readonly Change[] = []): AsyncGenerator<Batch> {
    yield this.batch(changes);
    await this.untilCommitted();
  }

  async untilCommitted(): Promise<void> {
    if (this.#awaited)
      await raceAbort(new Promise<void>((resolve) => this.onCommitted(resolve)), this.#signal);
  }

  /** Takes the place of any listener before it. */
  onCommitted(listener: () => void): void {
    this.#listener = listener;
  }

  acknowledge(position: Position): void {
    const { name, place } = position.value as Mark;
    if (place && name === this.mark.name) this.#log.confirm(place.offset);
    if (position.value !== this.#awaited?.value) return;
    this.#awaited = undefined;
    this.#listener?.();
  }
}
