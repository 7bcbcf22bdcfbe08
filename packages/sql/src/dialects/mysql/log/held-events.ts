import type { LogEvent, QualifiedName, RowEvent, TableEvent } from '../../../dialect';

/** Past this, rows are no longer held, and their tables are copied again if that turns out to matter. */
const MOST_HELD_BYTES = 8 * 1024 * 1024;

type Held = RowEvent | TableEvent;

/** The tables that each prepared XA transaction has written, by its id. */
export type Prepared = Readonly<Record<string, readonly QualifiedName[]>>;

/**
 * Holds back the rows that are in the log but may yet be undone: those after a savepoint, and those of an XA
 * transaction, which are logged when it is prepared.
 */
export class HeldEvents {
  prepared: Prepared;
  readonly #emit: (event: LogEvent) => void;
  readonly #preparedEvents = new Map<string, { readonly events: readonly Held[]; readonly bytes: number }>();
  /** How many events the transaction had at each savepoint, counted from when it began to hold them. */
  readonly #savepoints = new Map<string, number>();
  /** The tables that it has written since then. */
  readonly #written = new Map<string, QualifiedName>();
  #events: Held[] = [];
  #count = 0;
  #bytes = 0;
  #preparedBytes = 0;
  #isXa = false;

  constructor(prepared: Prepared, emit: (event: LogEvent) => void) {
    this.prepared = prepared;
    this.#emit = emit;
  }

  get #isHolding(): boolean {
    return this.#isXa || this.#savepoints.size > 0;
  }

  get #isOverflowing(): boolean {
    return this.#bytes + this.#preparedBytes > MOST_HELD_BYTES;
  }

  beginXa(): void {
    this.#isXa = true;
  }

  /** Notes a table that is written, whether or not it is followed now. */
  touch({ schema, name }: QualifiedName): void {
    if (this.#isHolding) this.#written.set(JSON.stringify([schema, name]), { schema, name });
  }

  add(event: Held, bytes: number): void {
    if (this.#isHolding) this.#hold(event, bytes);
    else this.#emit(event);
  }

  #hold(event: Held, bytes: number): void {
    this.touch(event.table);
    this.#events.push(event);
    this.#count++;
    this.#bytes += bytes;
    if (!this.#isOverflowing) return;
    if (!this.#isXa) for (const held of this.#events) this.#emit(held);
    this.#events = [];
  }

  savepoint(name: string): void {
    this.#savepoints.set(name, this.#count);
  }

  /** Says whether it knows that savepoint. */
  rollBackTo(name: string, offset: number): boolean {
    const count = this.#savepoints.get(name);
    if (count === undefined) return false;
    if (!this.#isOverflowing) {
      this.#count = Math.min(count, this.#count);
      this.#events.length = this.#count;
    } else if (!this.#isXa)
      this.#rewrite(this.#written.values(), offset, 'a large transaction was partly rolled back');
    return true;
  }

  commit(offset: number): void {
    if (this.#isXa && this.#isOverflowing) this.#rewrite(this.#written.values(), offset, LARGE_XA);
    for (const event of this.#events) this.#emit(event);
    this.discard();
  }

  prepare(id: string): void {
    this.prepared = { ...this.prepared, [id]: [...this.#written.values()] };
    if (!this.#isOverflowing) {
      this.#preparedEvents.set(id, { events: this.#events, bytes: this.#bytes });
      this.#preparedBytes += this.#bytes;
    }
    this.discard();
  }

  /** `followed` stands in for the tables of a transaction that was prepared before the job's first snapshot. */
  settle(id: string, isCommitted: boolean, offset: number, followed: Iterable<QualifiedName>): void {
    const { [id]: tables, ...others } = this.prepared;
    const held = this.#preparedEvents.get(id);
    this.prepared = others;
    this.#preparedEvents.delete(id);
    this.#preparedBytes -= held?.bytes ?? 0;
    if (!isCommitted) return;
    if (!held) this.#rewrite(tables ?? followed, offset, LARGE_XA);
    for (const event of held?.events ?? []) this.#emit({ ...event, offset });
  }

  #rewrite(tables: Iterable<QualifiedName>, offset: number, reason: string): void {
    for (const table of tables) this.#emit({ op: 'rewrite', offset, table, reason });
  }

  discard(): void {
    if (!this.#isHolding) return;
    this.#savepoints.clear();
    this.#written.clear();
    this.#events = [];
    this.#count = 0;
    this.#bytes = 0;
    this.#isXa = false;
  }
}

const LARGE_XA = 'an XA transaction has committed that was large, or was prepared before this read began';
