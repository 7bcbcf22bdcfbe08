import { type Logger, type ReadRequest, type Row, RowlineError, type RowSet, rowSet } from '@rowline/core';
import { type Fingerprint, fingerprinter, MOST_EXACT_ROWS, SeenRows } from './seen-rows';

/** A range of rows that was delivered before, and may have gained or changed some since. */
export interface Range {
  /** For messages: `with the watermark 7`. */
  readonly label: string;
  readonly remedy: string;
  readonly log: Logger;
  /** Reads it in one fixed order. */
  read(): AsyncIterable<RowSet>;
}

/**
 * Yields the rows of a range that have not been delivered, and for a sink that updates, those that have
 * changed. At each yield, `seen` holds exactly what has been yielded so far.
 */
export async function* recheck(
  range: Range,
  seen: SeenRows,
  repeats: ReadRequest['repeats'] = 'never',
): AsyncGenerator<RowSet> {
  if (seen.count === 0) yield* deliverAll(range, seen);
  else if (seen.rows) yield* recheckExactly(range, seen, seen.rows, repeats);
  else yield* recheckBySum(range, seen, repeats);
}

export function remember(seen: SeenRows, data: RowSet, rows: readonly Row[] = data.rows()): void {
  const fingerprint = fingerprinter(data.columns, seen.identity);
  for (const row of rows) seen.add(fingerprint(row));
}

async function* deliverAll(range: Range, seen: SeenRows): AsyncGenerator<RowSet> {
  for await (const data of range.read()) {
    remember(seen, data);
    yield data;
  }
}

/** Remembered rows, each of which can stand for one row that is read. Equal rows count separately. */
class Pool {
  readonly #byIdentity = new Map<string, Fingerprint[]>();

  constructor(rows: readonly Fingerprint[]) {
    for (const row of rows) {
      const same = this.#byIdentity.get(`${row[0]} ${row[1]}`);
      if (same) same.push(row);
      else this.#byIdentity.set(`${row[0]} ${row[1]}`, [row]);
    }
  }

  knows(row: Fingerprint): boolean {
    return this.#byIdentity.has(`${row[0]} ${row[1]}`);
  }

  take(row: Fingerprint, inContent: boolean): Fingerprint | undefined {
    const same = this.#byIdentity.get(`${row[0]} ${row[1]}`) ?? [];
    const index = same.findLastIndex((candidate) => !inContent || candidate[2] === row[2]);
    return index < 0 ? undefined : same.splice(index, 1)[0];
  }

  rest(): Fingerprint[] {
    return [...this.#byIdentity.values()].flat();
  }
}

async function* recheckExactly(
  range: Range,
  seen: SeenRows,
  remembered: readonly Fingerprint[],
  repeats: ReadRequest['repeats'],
): AsyncGenerator<RowSet> {
  // A first pass only looks, since whether a row is new or changed can depend on the rows after it.
  const survey = new Pool(remembered);
  const lookalikes: Fingerprint[] = [];
  let added = 0;
  for await (const data of range.read()) {
    for (const row of data.rows().map(fingerprinter(data.columns, seen.identity))) {
      if (survey.take(row, true)) continue;
      if (survey.knows(row) && lookalikes.length < MOST_EXACT_ROWS) lookalikes.push(row);
      else added++;
    }
  }
  const changed = lookalikes.flatMap((row) => [survey.take(row, false)]).filter((row) => row !== undefined);
  added += lookalikes.length - changed.length;
  const gone = new Set(survey.rest());
  if (gone.size > 0 && added > 0 && !seen.identity.isKey && repeats === 'never') {
    const problem =
      'some have gone and others have come, and with no key in the result Rowline cannot tell new rows from changed ones';
    throw doubt(range, `${problem}. Select the table's primary key or set keyColumns, and ${range.remedy}`);
  }
  const unchanged = new Pool(remembered.filter((row) => !gone.has(row)));
  // With a key, a row may also change between the passes. But if keys are shared, only the first pass can tell.
  const mayHaveChanged =
    seen.identity.isKey && lookalikes.length === changed.length ? unchanged : new Pool(changed);
  seen.remove(gone);
  if (added === 0 && (changed.length === 0 || repeats !== 'wanted')) {
    if (gone.size > 0) yield rowSet([], []);
    return;
  }

  for await (const data of range.read()) {
    const fingerprint = fingerprinter(data.columns, seen.identity);
    const replaced = new Set<Fingerprint>();
    const fresh: Fingerprint[] = [];
    const rows = data.rows().filter((cells) => {
      const row = fingerprint(cells);
      if (unchanged.take(row, true)) return false;
      const before = mayHaveChanged.take(row, false);
      if (before && repeats !== 'wanted') return false;
      if (before) replaced.add(before);
      return fresh.push(row);
    });
    seen.remove(replaced);
    for (const row of fresh) seen.add(row);
    if (rows.length > 0) yield rowSet(data.columns, rows);
  }
}

/** If the first rows of the range still add up to what was delivered, the rest are new. */
async function* recheckBySum(
  range: Range,
  seen: SeenRows,
  repeats: ReadRequest['repeats'],
): AsyncGenerator<RowSet> {
  const first = new SeenRows(seen.identity);
  const expected = seen.count;
  let agrees = false;
  for await (const data of range.read()) {
    const known = Math.min(data.length, expected - first.count);
    if (known > 0) {
      remember(first, data.slice(0, known));
      agrees = first.matches(seen, repeats === 'wanted');
    }
    if (!agrees || known === data.length) continue;
    const rest = data.slice(known, data.length);
    remember(seen, rest);
    yield rest;
  }
  if (agrees) return;
  if (repeats === 'never' && first.count > 0) {
    const problem = `more than ${MOST_EXACT_ROWS} were delivered, too many to remember one by one, and they have changed since`;
    throw doubt(
      range,
      `${problem}. Write with UPSERT or INSERT_IGNORE, which can take them all again, or ${range.remedy}`,
    );
  }
  if (first.count > 0) {
    const fact = `sending every row ${range.label} again: some have changed, and ${expected} are too many to remember one by one`;
    range.log.warn({}, `${fact}. If this happens often, ${range.remedy}`);
  }
  seen.clear();
  yield* deliverAll(range, seen);
}

function doubt(range: Range, explanation: string): RowlineError {
  return new RowlineError(
    'fatal',
    'ROWS_IN_DOUBT',
    `stopping, so as not to skip or repeat a row ${range.label}: ${explanation}`,
  );
}
