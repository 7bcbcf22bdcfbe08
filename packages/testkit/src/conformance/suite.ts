import { isTemporal } from '@rowline/core/internal';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { Bench, rowsOf } from './bench';
import { comparableRows } from './compare';
import { faultCases } from './faults';
import { insertCases } from './inserts';
import type { DialectProfile, TypeProfile } from './profile';
import { readCases } from './reads';
import { streamingCases } from './streaming';
import { tableCases } from './tables';
import { upsertCases } from './upserts';
import { filledTable, valueCases } from './values';

const options = { timeout: 60_000 };

/** 12:45 ahead of UTC, with summer time: any use of the process's zone changes a value. */
function useOddTimeZone(): void {
  beforeAll(() => void vi.stubEnv('TZ', 'Pacific/Chatham'));
  afterAll(() => void vi.unstubAllEnvs());
}

/**
 * Declares the vitest cases that every dialect must pass. They use the public connectors alone.
 *
 * @example
 * ```ts
 * import { type DialectProfile, describeConformance } from '@rowline/testkit';
 *
 * declare const profile: DialectProfile;
 *
 * describeConformance(profile);
 * ```
 */
export function describeConformance(profile: DialectProfile): void {
  describe.skipIf(!profile.available)(`${profile.name} conformance`, options, () => {
    useOddTimeZone();
    const bench = new Bench(profile);
    describe('reads', () => readCases(bench));
    describe('values', () => valueCases(bench));
    describe('inserts', () => insertCases(bench));
    describe('upserts', () => upsertCases(bench));
    describe('tables', () => tableCases(bench));
    describe('streaming', () => streamingCases(bench));
    describe('faults', () => faultCases(bench));
  });
}

/** Leaves out what a database may round: digits of a second past six, and a negative zero that it lacks. */
function withoutRounding(type: TypeProfile, away: DialectProfile): TypeProfile {
  const { holds, literals } = type;
  if (holds.kind === 'float' && away.types.some((own) => own.holds.kind === 'float' && own.lacks?.(-0))) {
    return { ...type, lacks: (cell) => Object.is(cell, -0) || Boolean(type.lacks?.(cell)) };
  }
  if (!isTemporal(holds)) return type;
  return {
    ...type,
    holds: { ...holds, precision: Math.min(holds.precision ?? 6, 6) },
    literals: literals.filter(([, cell]) => !/\.\d{7}/.test(`${cell}`)),
  };
}

/**
 * Declares a case for each type of `home`: its values go into a table that `createTable` makes in `away`, and
 * back. Each must return unchanged, unless `away` refused it as a bad row.
 *
 * @example
 * ```ts
 * import { type DialectProfile, describeRoundTrip } from '@rowline/testkit';
 *
 * declare const sqlite: DialectProfile, postgres: DialectProfile;
 *
 * describeRoundTrip(sqlite, postgres);
 * ```
 */
export function describeRoundTrip(home: DialectProfile, away: DialectProfile): void {
  describe.skipIf(!home.available || !away.available)(
    `${home.name} to ${away.name} and back`,
    options,
    () => {
      useOddTimeZone();
      const here = new Bench(home);
      const there = new Bench(away);
      for (const type of home.types) {
        it(type.sql, async () => {
          const { table, rows } = await filledTable(here, withoutRounding(type, away));
          const abroad = there.newName();
          const outward = there.sink(abroad, { createTable: true, onRowError: 'REJECT_ROW' });
          const { rejected } = await here.pipe(here.wholeTable(table), outward);
          const returned = await here.keyedTable({ v: type.sql });
          await here.pipe(there.wholeTable(abroad), here.sink(returned));

          const kept = new Set(await there.ids(abroad));
          const found = await rowsOf(here.wholeTable(returned));
          const expected = rows.filter(([id]) => kept.has(Number(id)));
          expect(comparableRows(found, type.holds)).toEqual(comparableRows(expected, type.holds));
          expect(kept.size + rejected).toBe(rows.length);
          expect(rejected).toBeLessThan(rows.length / 2);
        });
      }
    },
  );
}
