import type { Column, Value } from '@rowline/core';
import { type Session, splitQuery, trimStatement } from '@rowline/sql';
import { cellAt, isMeasurable, ticksOf } from '../poll/scale';
import { type DerivedQuery, orderItems, reference, refuseRownum, selectFrom } from '../query/derived-query';
import { badOption, refuseRepeatedNames, resultColumn } from '../query/result-columns';
import { type Share, shareCondition, sharesOf } from './share';

/** Splits a shard's share of a batch query into `parts` queries that together give each of its rows once. */
export async function splitBatchQuery(
  session: Session,
  sql: string,
  shard: Share,
  parts: number,
): Promise<string[]> {
  const { syntax } = session.dialect;
  const columns = await session.describe(trimStatement(sql, syntax.lexicon));
  refuseRepeatedNames(columns);
  const column = resultColumn(columns, shard.column, 'partitionColumn');
  const { withClause, body, orderBy, tail } = splitQuery(sql, syntax.lexicon);
  refuseRownum(body, syntax.lexicon);
  // A limit, TOP or DISTINCT ON picks its rows by the order, which must then stay inside too.
  const picksByOrder = tail !== '' || /^\s*select\s+(?:distinct\s+on|(?:distinct\s+)?top)\b/i.test(body);
  if (picksByOrder && orderBy === '') {
    throw badOption(
      'query',
      'BAD_QUERY',
      'a query that limits its rows needs an ORDER BY to be split, or each part could pick others',
    );
  }
  const query = { withClause, body: picksByOrder ? body + orderBy + tail : body };
  const order = orderItems(orderBy, columns, syntax).map((item) => {
    if (item.column) return reference(syntax, item.column) + item.direction;
    throw badOption(
      'query',
      'BAD_QUERY',
      'for each part to keep the order, ORDER BY must name columns of the result',
    );
  });

  const own = shard.count > 1 ? shareCondition(syntax, columns, shard) : undefined;
  const ranges = parts > 1 ? await evenRanges(session, query, column, parts) : [undefined];
  const conditions =
    ranges?.map((range) => [own, range]) ??
    sharesOf(shard.column, shard, parts).map((share) => [shareCondition(syntax, columns, share)]);
  return conditions.map((condition) => selectFrom(query, 'q.*', condition, order));
}

/**
 * Ranges of equal width, which an index can serve. The outer two are open, and NULLs go with the first. Gives
 * `undefined` if the values are so skewed that a range is empty: hashing then shares the rows out better.
 */
async function evenRanges(
  session: Session,
  query: DerivedQuery,
  column: Column,
  parts: number,
): Promise<string[] | undefined> {
  const { syntax } = session.dialect;
  const { type } = column;
  if (!isMeasurable(type)) return undefined;
  const value = reference(syntax, column);
  const first = async (condition: string, direction: string): Promise<Value> => {
    const sql = selectFrom(query, value, [condition], [value + direction], (select) =>
      syntax.limit(select, 1),
    );
    let found: Value;
    for await (const data of session.read(sql, { batchRows: 1, fetchSize: 1 })) found ??= data.rows()[0]?.[0];
    return found;
  };
  const ends = [await first(`${value} IS NOT NULL`, ''), await first(`${value} IS NOT NULL`, ' DESC')];
  const [low, high] = ends.map((end) => (end === undefined ? undefined : ticksOf(end, type)));
  if (low === undefined || high === undefined) return undefined;
  const cuts = Array.from({ length: parts - 1 }, (_, index) =>
    cellAt(low + ((high - low) * BigInt(index + 1)) / BigInt(parts), type),
  );
  if (cuts.includes(undefined)) return undefined;
  const literals = cuts.map((cut) => syntax.literal(cut, type));
  const inner = literals.slice(1).map((to, index) => `${value} > ${literals[index]} AND ${value} <= ${to}`);
  for (const range of inner) if ((await first(range, '')) === undefined) return undefined;
  return [`(${value} <= ${literals[0]} OR ${value} IS NULL)`, ...inner, `${value} > ${literals.at(-1)}`];
}
