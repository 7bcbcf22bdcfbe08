import type { TableRef } from '@rowline/core';

interface Rules {
  readonly rename?: readonly (readonly string[])[];
  readonly exclude?: readonly string[];
  readonly case?: 'LOWER' | 'SNAKE';
}

/** Where a word ends inside `orderId`, `line2Total` or `HTTPStatus`, but not inside `userIDs`. */
const WORD_END = /(?<=[\p{Ll}\p{N}])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}(?!s(?!\p{Ll}))\p{Ll})/gu;
const SEPARATORS = /[^\p{L}\p{M}\p{N}_]+/u;

const SPELLINGS = {
  LOWER: (name: string): string => name.toLowerCase(),
  SNAKE: (name: string): string =>
    name.replace(WORD_END, ' ').split(SEPARATORS).filter(Boolean).join('_').toLowerCase() || name,
};

/** The options of a `columns` node. The names in them match in any case, and an exact match comes first. */
export class ColumnNames {
  readonly #rules: Rules;
  /** By the name as given. `undefined` leaves the column out. */
  readonly #exact = new Map<string, string | undefined>();
  readonly #folded = new Map<string, string | undefined>();

  constructor(rules: Rules) {
    this.#rules = rules;
    for (const [from = '', to] of [...(rules.rename ?? []), ...(rules.exclude ?? []).map((name) => [name])]) {
      this.#exact.set(from, to);
      this.#folded.set(from.toLowerCase(), to);
    }
  }

  /** A column's new name, or `undefined` if it is left out. */
  of(name: string, table: TableRef | undefined): string | undefined {
    const inTable = table ? [`${table.schema}.${table.name}.${name}`, `${table.name}.${name}`] : [];
    for (const spelling of [...inTable, name]) {
      if (this.#exact.has(spelling)) return this.#exact.get(spelling);
      if (this.#folded.has(spelling.toLowerCase())) return this.#folded.get(spelling.toLowerCase());
    }
    return this.#rules.case ? SPELLINGS[this.#rules.case](name) : name;
  }

  firstMissingFrom(names: readonly string[]): readonly [option: string, name: string] | undefined {
    const present = new Set(names.map((name) => name.toLowerCase()));
    const missing = [...this.#exact].find(([name]) => !present.has(name.toLowerCase()));
    return missing && [missing[1] === undefined ? 'exclude' : 'rename', missing[0]];
  }
}
