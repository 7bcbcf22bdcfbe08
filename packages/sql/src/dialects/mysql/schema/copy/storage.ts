/** The room that a column takes, as far as the limits on rows and keys are concerned. */
export interface Storage {
  /** The most bytes of a value. Infinite for a TEXT, BLOB or JSON, which is stored apart from its row. */
  readonly bytes: number;
  /** The most bytes of one character. Absent unless a prefix of the column can be indexed. */
  readonly unit?: number;
}

const MOST_KEY_BYTES = 3072;
const MOST_ROW_BYTES = 65_535;
/** Half of InnoDB's page, less a row's header, and its hidden columns. */
const MOST_PAGE_BYTES = 8126 - 24;
/** InnoDB can move a longer value out of the page, and then keeps at most 40 bytes there. */
const LONGEST_KEPT_IN_PAGE = 255;
const MOVED_BYTES = 41;
const POINTER_BYTES = 12;

const FIXED_BYTES: readonly (readonly [RegExp, number])[] = [
  [/^(?:bool|tinyint|year)/, 1],
  [/^(?:smallint|enum)/, 2],
  [/^(?:mediumint|date\b)/, 3],
  [/^(?:int|float)/, 4],
  [/^(?:uuid|inet)/, 16],
];

/** Reads a type as SQL, so that it serves for the user's own types too. */
export function storageOf(sql: string): Storage {
  const type = sql.toLowerCase();
  const size = Number(/^\w+\s*\((\d+)/.exec(type)?.[1] ?? 1);
  const unit = /^\w*(?:binary|blob)|set (?:ascii|latin)/.test(type)
    ? 1
    : /set utf8(?:mb3)?\b/.test(type)
      ? 3
      : 4;
  if (/^(?:var)?(?:char|binary)/.test(type)) return { bytes: size * unit, unit };
  if (/^\w*(?:text|blob)/.test(type)) return { bytes: Number.POSITIVE_INFINITY, unit };
  if (/^(?:json|geom|\w*(?:point|linestring|polygon))/.test(type)) return { bytes: Number.POSITIVE_INFINITY };
  if (/^(?:dec|numeric)/.test(type)) return { bytes: Math.ceil(size / 2) + 1 };
  return { bytes: FIXED_BYTES.find(([name]) => name.test(type))?.[1] ?? 8 };
}

/** What a column counts for against each of the two limits on a row, as a share of that limit. */
export function rowShares({ bytes }: Storage): readonly [ofRow: number, ofPage: number] {
  const nullFlag = 1 / 8;
  const inRow = Number.isFinite(bytes) ? bytes + 2 : POINTER_BYTES;
  const inPage = bytes > LONGEST_KEPT_IN_PAGE ? MOVED_BYTES : bytes + 1;
  return [(inRow + nullFlag) / MOST_ROW_BYTES, (inPage + nullFlag) / MOST_PAGE_BYTES];
}

/** For each part of a key, the most characters that it may have, or `undefined` if all of it fits. */
export function keyLengths(parts: readonly Storage[], spareBytesEach = 0): (number | undefined)[] {
  const lengths: (number | undefined)[] = parts.map(() => undefined);
  const smallestFirst = [...parts.entries()].sort(
    ([, a], [, b]) => (a.unit ? a.bytes : 0) - (b.unit ? b.bytes : 0) || 0,
  );
  let room = MOST_KEY_BYTES - spareBytesEach * parts.length;
  for (const [taken, [at, { bytes, unit }]] of smallestFirst.entries()) {
    const share = room / (parts.length - taken);
    const length = unit && bytes > share ? Math.floor(share / unit) : undefined;
    lengths[at] = length;
    room -= length && unit ? length * unit : bytes;
  }
  return lengths;
}
