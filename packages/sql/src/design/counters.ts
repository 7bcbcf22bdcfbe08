import type { Counter, NamedSequence, NewColumn, QualifiedName, TableSchema } from '../dialect';
import { displayName } from '../table';
import { columnLabel } from './columns';
import type { DesignContext, Step } from './types';

export interface NumberedColumn {
  readonly column: NewColumn;
  /** How it numbers its rows, if it does: by itself, or from this sequence. */
  readonly counter: 'identity' | QualifiedName | undefined;
  /** To run once the table is made. */
  readonly after?: string;
}

export function isNamed(counter: Counter | NamedSequence): counter is NamedSequence {
  return 'name' in counter;
}

/** Decides how columns number their rows in the target, and gathers the sequences that this takes. */
export class Counters {
  readonly #context: DesignContext;
  readonly #steps = new Map<string, Step>();
  readonly #present: ReadonlySet<string>;
  /** How many columns draw from each sequence, by its id. */
  readonly #users = new Map<string, number>();

  constructor(context: DesignContext) {
    this.#context = context;
    this.#present = new Set(context.target.sequences.map(displayName));
    for (const { counter } of context.source.tables.flatMap(({ columns }) => columns)) {
      if (counter && isNamed(counter)) this.#users.set(counter.id, (this.#users.get(counter.id) ?? 0) + 1);
    }
  }

  /** `canBeIdentity` is false where the table cannot take another column that numbers its rows by itself. */
  number(table: TableSchema, column: NewColumn, canBeIdentity: boolean): NumberedColumn {
    const { counter } = column.source;
    if (!counter) return { column, counter: undefined };
    const { ddl, kinship, place } = this.#context;
    if (counter.next === undefined) {
      const label = columnLabel(table, column.source);
      this.#context.note(
        `the role may not read the sequence of ${label}, so the copy goes on from its highest value`,
      );
    }
    const isShared = isNamed(counter) && (this.#users.get(counter.id) ?? 0) > 1;
    const staysNamed = isNamed(counter) && ddl.sequences && (kinship === 'product' || isShared);
    const own = this.#forTarget(counter);
    if (!staysNamed && canBeIdentity && ddl.takesCounter(column, own)) {
      if (isShared) this.#context.note(`${columnLabel(table, column.source)} no longer shares its sequence`);
      return { column: { ...column, counter: own, nullable: false }, counter: 'identity' };
    }
    if (!ddl.sequences) {
      const reason = 'the target cannot number such a column';
      this.#context.leaveOut({ kind: 'sequence', name: columnLabel(table, column.source), reason });
      return { column, counter: undefined };
    }
    const name = place(
      isNamed(counter) ? counter : { ...table, name: `${table.name}_${column.source.name}_seq` },
    );
    this.#require(name, own);
    const isOwned = !isNamed(counter) || counter.isOwned;
    return {
      column: { ...column, default: ddl.sequences.nextValue(name) },
      counter: name,
      after: isOwned && !isShared ? ddl.sequences.own?.(name, place(table), column.name) : undefined,
    };
  }

  /** Makes the sequences that columns draw from, those with the given ids, and any others that are wanted. */
  steps(wanted: ReadonlySet<string>): Step[] {
    const { source, ddl, isWhole, place } = this.#context;
    for (const sequence of source.sequences) {
      const isLoose = isWhole && !sequence.isOwned && !this.#users.has(sequence.id);
      if (!isLoose && !wanted.has(sequence.id)) continue;
      if (ddl.sequences) this.#require(place(sequence), this.#forTarget(sequence));
      else
        this.#context.leaveOut({
          kind: 'sequence',
          name: displayName(sequence),
          reason: 'the target has none',
        });
    }
    return [...this.#steps.values()];
  }

  /** The sequences of the target that the design uses, whether it makes them or finds them. */
  readonly used: QualifiedName[] = [];

  #forTarget(counter: Counter): Counter {
    return this.#context.kinship === 'product'
      ? counter
      : { next: counter.next, increment: counter.increment };
  }

  #require(name: QualifiedName, counter: Counter): void {
    const label = displayName(name);
    this.used.push(name);
    const create = this.#context.ddl.sequences?.create(name, counter);
    if (create && !this.#present.has(label))
      this.#steps.set(label, { label: `sequence ${label}`, statements: [create] });
  }
}
