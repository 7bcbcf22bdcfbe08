import type { Column } from '@rowline/core';
import { findByName, isWord, type Lexicon, type Syntax, type Token, tokenize } from '@rowline/sql';
import { badOption } from './result-columns';

/** The user's query as a table named `q`, to filter and order from outside. */
export interface DerivedQuery {
  readonly withClause: string;
  readonly body: string;
}

export function selectFrom(
  { withClause, body }: DerivedQuery,
  list: string,
  conditions: readonly (string | undefined)[],
  order: readonly string[] = [],
  limit?: (select: string) => string,
): string {
  const given = conditions.filter((condition) => condition !== undefined);
  const where = given.length > 0 ? ` WHERE ${given.join(' AND ')}` : '';
  const select = `SELECT ${list} FROM (${body}) q${where}${order.length > 0 ? ` ORDER BY ${order.join(', ')}` : ''}`;
  return withClause + (limit ? limit(select) : select);
}

/** Oracle's ROWNUM picks other rows for each range that is asked for, so some would never be read. */
export function refuseRownum(body: string, lexicon: Lexicon): void {
  const tokens = tokenize(body, lexicon).filter((token) => token.kind !== 'blank');
  const limits = (token: Token, index: number): boolean =>
    token.depth === 0 && isWord(token, 'ROWNUM') && /^<=?$/.test(tokens[index + 1]?.text ?? '');
  if (!tokens.some(limits)) return;
  throw badOption(
    'query',
    'BAD_QUERY',
    'a query that is polled or split cannot limit its rows with ROWNUM; leave that out',
  );
}

export function reference(syntax: Syntax, { name }: Column): string {
  return `q.${syntax.quote(name)}`;
}

export interface OrderItem {
  /** Absent for an expression, or a column that is not in the result. */
  readonly column: Column | undefined;
  /** Such as ` DESC NULLS LAST`. */
  readonly direction: string;
}

/** A database may ignore the ORDER BY of a derived table, so it is said again outside, by result column. */
export function orderItems(orderBy: string, columns: readonly Column[], syntax: Syntax): OrderItem[] {
  const tokens = tokenize(orderBy, syntax.lexicon).filter((token) => token.kind !== 'blank');
  const items: Token[][] = tokens.length > 0 ? [[]] : [];
  for (const token of tokens.slice(2)) {
    if (token.text === ',' && token.depth === 0) items.push([]);
    else items.at(-1)?.push(token);
  }
  return items.map((item) => {
    const end = item.findIndex((token, index) => index > 0 && isWord(token, 'ASC', 'DESC', 'NULLS'));
    const path = end < 0 ? item : item.slice(0, end);
    const direction = item.slice(path.length).map((token) => ` ${token.text}`);
    const isPath = path.every(({ kind, text }, index) =>
      index % 2 ? text === '.' : kind === 'word' || kind === 'name',
    );
    const { kind, text = '' } = path.at(-1) ?? {};
    const name =
      kind === 'name' ? text.slice(1, -1).replaceAll(text.slice(-1).repeat(2), text.slice(-1)) : text;
    const column = /^\d+$/.test(text) ? columns[Number(text) - 1] : findByName(columns, name, true);
    return { column: isPath ? column : undefined, direction: direction.join('') };
  });
}
