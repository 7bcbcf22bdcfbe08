import type { Lexicon } from '../dialect';
import { isWord, type Token, textOf, tokenize } from './tokenize';

/** The top-level clauses of a query. Each keeps its keywords, and ends in a line break if it is there at all. */
export interface QueryParts {
  /** Not every database allows one inside a derived table, so it is lifted out when a query is wrapped. */
  readonly withClause: string;
  readonly body: string;
  readonly orderBy: string;
  /** LIMIT, OFFSET, FETCH, FOR or OPTION, and all that follows. */
  readonly tail: string;
}

/** Drops the semicolons and comments at the end, so that the statement can go inside another. */
export function trimStatement(sql: string, lexicon: Lexicon): string {
  const tokens = tokenize(sql, lexicon);
  const last = tokens.findLastIndex((token) => token.kind !== 'blank' && token.text !== ';');
  return textOf(tokens.slice(0, last + 1));
}

export function splitQuery(sql: string, lexicon: Lexicon): QueryParts {
  const tokens = tokenize(trimStatement(sql, lexicon), lexicon);
  const outer = tokens.filter((token) => token.depth === 0 && token.kind !== 'blank');
  const find = (from: number, test: (index: number) => boolean): number => {
    const found = outer.findIndex(
      (_, index) => index >= from && outer[index - 1]?.text !== '.' && test(index),
    );
    return found < 0 ? outer.length : found;
  };
  const select = isWord(outer[0], 'WITH') ? find(0, (index) => isWord(outer[index], 'SELECT')) : 0;
  const body = select === outer.length ? 0 : select;
  const tail = find(body, (index) => startsTail(outer[index], outer[index + 1]));
  const order = Math.min(
    tail,
    find(body, (index) => isWord(outer[index], 'ORDER') && isWord(outer[index + 1], 'BY')),
  );
  const offset = (index: number): number => {
    if (index === 0) return 0;
    return index === outer.length ? tokens.length : tokens.indexOf(outer[index] as Token);
  };
  const clause = (start: number, end: number): string =>
    start === end ? '' : `${textOf(tokens.slice(offset(start), offset(end))).trimEnd()}\n`;
  return {
    withClause: clause(0, body),
    body: clause(body, order),
    orderBy: clause(order, tail),
    tail: clause(tail, outer.length),
  };
}

// Most of these words can also be column names, so the next token decides.
function startsTail(token: Token | undefined, next: Token | undefined): boolean {
  if (isWord(token, 'LIMIT', 'OFFSET')) return /^(?:\d+|all|\()$/i.test(next?.text ?? '');
  if (isWord(token, 'FETCH')) return isWord(next, 'FIRST', 'NEXT');
  if (isWord(token, 'FOR')) return isWord(next, 'UPDATE', 'SHARE', 'NO', 'KEY', 'XML', 'JSON', 'BROWSE');
  if (isWord(token, 'LOCK')) return isWord(next, 'IN');
  return isWord(token, 'OPTION') && next?.text === '(';
}
