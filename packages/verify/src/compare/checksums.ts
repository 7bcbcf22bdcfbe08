import type { NodeContext } from '@rowline/core';
import type { ChecksumSyntax, Spelling, TableColumn } from '@rowline/sql';
import { TableSide } from '../ends/table-side';
import type { Pair } from '../plan/pair';
import { spellingOf } from './spellings';

/** Neighbours by an integer key share a bucket, since damage tends to come in runs. */
const ROWS_IN_BUCKET = 256;
/** Primes, so that keys with a regular step spread out. */
const BUCKET_COUNTS = [251, 1021, 4093, 16_381, 65_521];

/** The rows that checksums could not settle. */
export interface Unsettled {
  /** How many rows each side has in the buckets that are equal. */
  readonly settledRows: number;
  /** A condition for each side. Absent if every bucket is equal. */
  readonly where?: { readonly source: string; readonly target: string };
}

interface Summer {
  readonly side: TableSide;
  readonly bucket: string;
  readonly query: string;
}

/** Has the servers sum up their rows in buckets. `undefined` if the dialects or the types do not allow it. */
export function checksumsOf(
  pair: Pair,
): ((context: NodeContext) => Promise<Unsettled | undefined>) | undefined {
  const { source, target, rule, conversion } = pair;
  if (!(source instanceof TableSide)) return undefined;
  const isSameDialect = source.shape.end.database.dialect === target.shape.end.database.dialect;
  const spellings = rule.columns.map((column, at) =>
    spellingOf(source.shape.declared[at] as TableColumn, column, {
      isSameDialect,
      timeZone: conversion.timeZone,
    }),
  );
  const rows = Math.max(source.shape.estimatedRows ?? 0, target.shape.estimatedRows ?? 0);
  const count =
    BUCKET_COUNTS.find((each) => each * ROWS_IN_BUCKET >= rows) ?? (BUCKET_COUNTS.at(-1) as number);
  const [ours, theirs] = [source, target].map((side) => summerFor(pair, side, spellings, count));
  return ours && theirs && ((context) => compareSums(ours, theirs, context));
}

function summerFor(
  { rule, source }: Pair,
  side: TableSide,
  spellings: readonly (Spelling | undefined)[],
  count: number,
): Summer | undefined {
  const syntax = side.shape.end.comparison?.checksums;
  const texts = syntax && cellTexts(side, syntax, spellings);
  if (!syntax || !texts) return undefined;
  const [first, second] = rule.key.map((at) => ({ at, column: rule.columns[at] }));
  const isNumbered =
    first?.column?.from.kind === 'integer' && first.column.readAs.kind === 'integer' && !second;
  const keyTexts = first ? rule.key.map((at) => texts[at] as string) : texts;
  const number = isNumbered
    ? syntax.quotient(side.name(first.at), ROWS_IN_BUCKET)
    : syntax.hash(syntax.join(keyTexts));
  const bucket = `COALESCE(ABS(MOD(${number}, ${count})), 0)`;
  // A row that has no hash counts differently on each side, so that its bucket is read.
  const digest = `COALESCE(${syntax.hash(syntax.join(texts))}, ${side === source ? 1 : 2})`;
  return {
    side,
    bucket,
    query: `SELECT ${bucket}, COUNT(*), SUM(${digest}) FROM ${side.shape.from} GROUP BY 1`,
  };
}

function cellTexts(
  side: TableSide,
  syntax: ChecksumSyntax,
  spellings: readonly (Spelling | undefined)[],
): string[] | undefined {
  const texts: string[] = [];
  for (const [at, spelling] of spellings.entries()) {
    const text = spelling && syntax.spell(side.shape.declared[at] as TableColumn, side.name(at), spelling);
    if (text === undefined) return undefined;
    texts.push(`CASE WHEN ${side.name(at)} IS NULL THEN 'N' ELSE ${text} END`);
  }
  return texts;
}

/** `undefined` if no bucket is equal. */
async function compareSums(
  source: Summer,
  target: Summer,
  context: NodeContext,
): Promise<Unsettled | undefined> {
  const [ours, theirs] = await Promise.all([sumsOf(source, context), sumsOf(target, context)]);
  const buckets = [...new Set([...ours.keys(), ...theirs.keys()])];
  const differing: number[] = [];
  let settledRows = 0;
  for (const bucket of buckets) {
    const sum = ours.get(bucket);
    const other = theirs.get(bucket);
    if (sum && sum.rows === other?.rows && sum.digest === other.digest) settledRows += sum.rows;
    else differing.push(bucket);
  }
  if (differing.length === 0) return { settledRows };
  if (settledRows === 0) return undefined;
  const where = ({ bucket }: Summer): string => `${bucket} IN (${differing.join()})`;
  return { settledRows, where: { source: where(source), target: where(target) } };
}

async function sumsOf(
  { side, query }: Summer,
  context: NodeContext,
): Promise<Map<number, { readonly rows: number; readonly digest: string }>> {
  const sums = new Map<number, { readonly rows: number; readonly digest: string }>();
  for await (const batch of side.query(context, query)) {
    for (const [bucket, rows, digest] of batch.rows()) {
      sums.set(Number(bucket), { rows: Number(rows), digest: `${digest}` });
    }
  }
  return sums;
}
