import { isDeepStrictEqual } from 'node:util';
import type { Batch, Change, Position, Reject, RowChange, TableRef } from '../contracts/batch';
import { BATCH_BYTES, sizeOf } from '../contracts/rows';
import type { ReadRequest, Source } from '../contracts/source';
import { messageOf, quoted, type RowlineError } from '../errors';
import { didYouMean } from '../suggest';
import type { Value } from '../value';
import { checkRecord, fromRecords } from '../values/records';
import { storedPosition } from './position';

/** What the `read` of `defineSource` yields. A page may be of any size, and may only move the position. */
export interface Page<Cursor = unknown> {
  /** Plain objects. For a delete, they need only the columns of the key. */
  readonly records?: readonly object[];
  /** What to do with the records; `insert` unless given. */
  readonly op?: RowChange['op'];
  /** The table that they belong to, for a sink that names none. */
  readonly table?: string | TableRef;
  /** Changes to apply ahead of the records, such as the definition of a table, or rows with exact column types. */
  readonly changes?: readonly Change[];
  /** Input that could not be made into records. It becomes dead letters. */
  readonly rejects?: readonly Reject[];
  /** Where to resume after this page, as JSON data. It is saved in the transaction that writes the page. */
  readonly position?: Cursor;
  /** The next page belongs to the same transaction, and the last page of that gives the position. */
  readonly continues?: boolean;
}

const FIELDS = ['records', 'op', 'table', 'changes', 'rejects', 'position', 'continues'];

interface Reporter {
  misuse(fault: string): RowlineError;
}

/** A page that has been checked, or several small ones that have been joined. */
interface CheckedPage extends Omit<Page, 'position'> {
  readonly records: readonly object[];
  readonly position: Position | undefined;
  readonly continues: boolean;
}

/** Turns the pages of one read into batches, and refuses any that would let a row be lost or repeated. */
export class PageBatcher {
  /** The last one that a finished transaction had. */
  position: Position | undefined;
  readonly #source: Source;
  readonly #connector: Reporter;
  readonly #batchRows: number;
  /** Pages have been given that no position covers yet: inside a transaction, or free to be committed. */
  #uncovered: 'none' | 'pending' | 'committed' = 'none';
  #heldBytes = 0;
  #held: (CheckedPage & { readonly records: object[] }) | undefined;

  constructor(source: Source, connector: Reporter, { position, batchRows }: ReadRequest) {
    this.position = position;
    this.#source = source;
    this.#connector = connector;
    this.#batchRows = batchRows;
  }

  /** The batches that this page completes. A small page is held, for those that follow to join it. */
  *add(given: Page): Generator<Batch, void> {
    const page = this.#checked(given);
    if (!page) return;
    if (this.#held && !this.#canJoin(this.#held, page)) yield* this.flush();
    if (!this.#isSmall(page)) return yield* this.#batchesOf(page);
    const records = this.#held?.records ?? [];
    for (const [index, record] of page.records.entries()) {
      checkRecord(record, index + 1);
      // The connector may fill the same object again for its next page.
      records.push({ ...record });
    }
    this.#held = { ...page, records };
    this.#heldBytes += sizeOf(page.records as Value);
    if (records.length === this.#batchRows || this.#heldBytes >= BATCH_BYTES) yield* this.flush();
  }

  *flush(): Generator<Batch, void> {
    const held = this.#held;
    this.#held = undefined;
    this.#heldBytes = 0;
    if (held) yield* this.#batchesOf(held);
  }

  /** `read` has returned. With `readsAgain`, it is about to be called with the last position. */
  checkEnd(readsAgain: boolean): void {
    if (this.#uncovered === 'pending') {
      throw this.#connector.misuse(
        'read returned inside a transaction, or after records that no position follows',
      );
    }
    if (this.#uncovered === 'committed' && readsAgain && this.#source.repeatable) {
      throw this.#connector.misuse(
        'a streaming read returned with no position, so the next would repeat its records',
      );
    }
  }

  #isSmall({ records, changes, rejects }: CheckedPage): boolean {
    return !changes && !rejects && records.length < this.#batchRows;
  }

  #canJoin(held: CheckedPage, page: CheckedPage): boolean {
    if (!this.#isSmall(page) || held.records.length + page.records.length > this.#batchRows) return false;
    return (
      held.op === page.op && held.continues === page.continues && isDeepStrictEqual(held.table, page.table)
    );
  }

  /** `undefined` for a page that says nothing. */
  #checked(page: Page): CheckedPage | undefined {
    this.#checkShape(page);
    const { records = [], changes = [], rejects } = page;
    const position = this.#positionOf(page);
    const hasContent = records.length > 0 || changes.length > 0 || Boolean(rejects?.length);
    // Once there is a position, rows that have none wait for the next.
    const awaitsPosition =
      !position && this.position !== undefined && (hasContent || this.#uncovered === 'pending');
    const continues = Boolean(page.continues) || awaitsPosition;
    if (continues) this.#uncovered = this.#uncovered === 'committed' ? 'committed' : 'pending';
    else if (position) this.#uncovered = 'none';
    else if (hasContent || this.#uncovered === 'pending') this.#uncovered = 'committed';
    else return undefined;
    if (position && !continues) this.position = position;
    return { ...page, records, position, continues };
  }

  *#batchesOf(page: CheckedPage): Generator<Batch, void> {
    const { records, changes = [], rejects, position, continues } = page;
    // Only a page that stands alone and has no position may be split between transactions.
    const isAtomic = continues || position !== undefined;
    for (let start = 0, isLast = false; !isLast; start += this.#batchRows) {
      isLast = start + this.#batchRows >= records.length;
      const own = this.#changeOf(page, records.slice(start, start + this.#batchRows));
      yield {
        changes: this.#allowed(start === 0 ? [...changes, ...own] : own),
        rejects: isLast ? rejects : undefined,
        position: isLast && !continues ? position : undefined,
        continues: isLast ? continues : isAtomic,
      };
    }
  }

  #checkShape(page: Page): void {
    if (typeof page !== 'object' || page === null || Array.isArray(page)) {
      throw this.#connector.misuse('read must yield objects such as { records: [...] }');
    }
    const unknown = Object.keys(page).find((field) => !FIELDS.includes(field));
    if (unknown !== undefined) {
      const hint = didYouMean(unknown, FIELDS) || '; yield records as { records: [...] }';
      throw this.#connector.misuse(`read yielded the unknown field ${quoted(unknown)}${hint}`);
    }
    if (page.records !== undefined && !Array.isArray(page.records)) {
      throw this.#connector.misuse('records must be an array');
    }
  }

  #positionOf({ position }: Page): Position | undefined {
    if (position === undefined || position === null) return undefined;
    if (!this.#source.repeatable)
      throw this.#connector.misuse('a source that is not repeatable has no positions');
    if (this.#uncovered === 'committed') {
      throw this.#connector.misuse(
        'the first position came after records that had none, which a crash would repeat; give those a position, or continues: true',
      );
    }
    try {
      return storedPosition(position);
    } catch (error) {
      throw this.#connector.misuse(messageOf(error));
    }
  }

  #changeOf({ op = 'insert', table }: Page, records: readonly object[]): RowChange[] {
    if (records.length === 0) return [];
    return [{ op, table: typeof table === 'string' ? { name: table } : table, rows: fromRecords(records) }];
  }

  /** The graph was checked against `emits`, so a sink might drop any other operation unseen. */
  #allowed(changes: readonly Change[]): readonly Change[] {
    for (const change of changes) {
      const { op } = change;
      if (op === 'update' && change.before && !change.table?.replica) {
        throw this.#connector.misuse(
          'an update with before needs a table with replica, which says what the key is',
        );
      }
      if (op === 'define' || this.#source.emits.includes(op)) continue;
      throw this.#connector.misuse(
        `read yielded the operation ${quoted(`${op}`)}, which emits does not list`,
      );
    }
    return changes;
  }
}
