import type { Column, ColumnType, RowSet, Value } from '@rowline/core';
import { INFERRED_TYPES, type InferredKind, inferKind, isUntyped, widerKind } from '@rowline/core/internal';
import type { Widening } from '@rowline/sql';
import { commentFor, forKey } from './inferred';

export interface NewColumn extends Column {
  /** No value has shown its type, which is then text. */
  readonly isGuess?: boolean;
  /** Marks a type that later values may widen. */
  readonly comment?: string;
}

export interface Inference {
  /** Absent if columns are not to be widened. They then get types that need no widening. */
  readonly widening: Widening | undefined;
  readonly key: readonly string[];
}

const ANY_NUMBER = { wholeDigits: Number.POSITIVE_INFINITY, scale: Number.POSITIVE_INFINITY };

/** The columns that the rows need, with types from the source or, where it has none, from the values. */
export function columnsFor(
  sets: readonly RowSet[],
  isWanted: (column: Column) => boolean,
  { widening, key }: Inference,
): NewColumn[] {
  const found = new Map<string, { type: ColumnType; kind?: InferredKind }>();
  for (const data of sets) {
    const wanted = [...data.columns.entries()].filter(([, column]) => isWanted(column));
    const rows = wanted.some(([, { type }]) => isUntyped(type)) ? data.rows() : [];
    for (const [index, { name, type }] of wanted) {
      const seen = found.get(name) ?? { type };
      found.set(name, seen);
      if (!isUntyped(type)) {
        seen.type = isUntyped(seen.type) || seen.type.kind === type.kind ? type : textOrJson(seen.type, type);
        continue;
      }
      for (const row of rows) {
        const cell = row[index];
        // Only a document widens text, and CSV has none.
        if (seen.kind === 'text' && typeof cell === 'string') continue;
        seen.kind = widerKind(
          seen.kind,
          widening ? inferKind(cell, type, widening.decimals) : roomyKind(cell, type),
        );
      }
    }
  }
  const keyNames = new Set(key.map((name) => name.toLowerCase()));
  return [...found].map(([name, { type, kind: shown }]): NewColumn => {
    if (!isUntyped(type))
      return { name, type: shown && shown !== type.kind ? textOrJson(type, INFERRED_TYPES[shown]) : type };
    // A header names its columns whether or not they have values.
    if (!shown) return { name, type: INFERRED_TYPES.text, isGuess: type.kind === 'dynamic' };
    const kind = keyNames.has(name.toLowerCase()) ? forKey(shown, type) : shown;
    return { name, type: INFERRED_TYPES[kind], comment: widening && commentFor(kind) };
  });
}

/** Any later string or number fits it. */
function roomyKind(cell: Value, from: ColumnType): InferredKind | undefined {
  if (typeof cell === 'string') return 'text';
  const kind = inferKind(cell, from, ANY_NUMBER);
  return kind === 'integer' ? 'decimal' : kind;
}

function textOrJson(first: ColumnType, second: ColumnType): ColumnType {
  return first.kind === 'json' || second.kind === 'json' ? INFERRED_TYPES.json : INFERRED_TYPES.text;
}
