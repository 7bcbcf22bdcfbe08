import { splitQuery } from '../../../query/split-query';
import { isWord, type Token, textOf, tokenize } from '../../../query/tokenize';
import { lexicon } from '../syntax';

const COMPOUNDS = ['UNION', 'EXCEPT', 'INTERSECT'];
/** Reserved words that cannot stand at the top level of a lone SELECT that returns rows. */
const OTHER_STATEMENTS = [
  'INTO',
  'INSERT',
  'UPDATE',
  'DELETE',
  'MERGE',
  'EXEC',
  'EXECUTE',
  'DECLARE',
  'SET',
  'IF',
  'DROP',
];

const significant = (sql: string): Token[] =>
  tokenize(sql, lexicon).filter((token) => token.kind !== 'blank');

/** One SELECT, which can go inside another. */
export function isPlainSelect(sql: string): boolean {
  const { body, orderBy, tail } = splitQuery(withoutLeadingSemicolons(sql), lexicon);
  const tokens = significant(body + orderBy + tail);
  const outer = tokens.filter((token) => token.depth === 0);
  const startsAnother = (token: Token, index: number): boolean =>
    index > 0 && isWord(token, 'SELECT') && !isWord(outer[index - 1], 'ALL', ...COMPOUNDS);
  const shapesOutput = (token: Token, index: number): boolean =>
    isWord(token, 'FOR') && isWord(outer[index + 1], 'XML', 'JSON', 'BROWSE');
  return (
    isWord(
      tokens.find((token) => token.text !== '('),
      'SELECT',
    ) &&
    !outer.some(
      (token, index) =>
        token.text === ';' ||
        // `@set` and `#update` are names.
        (isWord(token, ...OTHER_STATEMENTS) && !/^[@#]$/.test(outer[index - 1]?.text ?? '')) ||
        startsAnother(token, index) ||
        shapesOutput(token, index),
    )
  );
}

/** A query with the columns of a plain SELECT, and no rows. */
export function emptyQuery(sql: string): string {
  const { withClause, body } = splitQuery(withoutLeadingSemicolons(sql), lexicon);
  return `${withClause}SELECT TOP (0) * FROM (${body}) AS q`;
}

/**
 * Wraps a plain SELECT so that each column passes through its function. A derived table has no order, so
 * the ORDER BY moves outside, where it sorts on the values as they were. What it needs that is not in the
 * result is added to the inner select list. Gives nothing if the order cannot be kept.
 */
export function wrapQuery(
  sql: string,
  names: readonly string[],
  converters: readonly (((value: string) => string) | undefined)[],
): string | undefined {
  const { withClause, body, orderBy, tail } = splitQuery(withoutLeadingSemicolons(sql), lexicon);
  const [paging, hints] = splitAt(orderBy + tail, (token) => isWord(token, 'OPTION'));
  const [sorting, offset] = splitAt(paging, (token, rest) => isWord(token, 'OFFSET') && startsPaging(rest));
  const outer = significant(body).filter((token) => token.depth === 0);
  const isSimple = isWord(outer[0], 'SELECT') && !outer.some((token) => isWord(token, ...COMPOUNDS));

  const hidden: string[] = [];
  const keys: string[] = [];
  for (const { expression, direction } of sortKeys(sorting)) {
    const shown = resultColumn(significant(expression), names, isSimple);
    if (shown === undefined && !isSimple) return undefined;
    keys.push(`q.c${shown ?? names.length + hidden.push(expression) - 1}${direction}`);
  }
  const [list, rest] = splitAt(body, endsSelectList);
  const extra = hidden.map((expression, index) => `, ${expression} AS rowline_order_${index}\n`).join('');
  const picksRows = offset !== '' || (isSimple && outer.some((token) => isWord(token, 'TOP')));
  const inner = `${list}\n${extra}${rest}${picksRows ? paging : ''}`;
  const shown = converters.map(
    (convert, index) => `${convert?.(`q.c${index}`) ?? `q.c${index}`} AS v${index}`,
  );
  const aliases = [...names, ...hidden].map((_, index) => `c${index}`);
  const order = keys.length > 0 ? `ORDER BY ${keys.join(', ')}\n` : '';
  return `${withClause}SELECT ${shown.join(', ')}\nFROM (${inner}\n) AS q (${aliases.join(', ')})\n${order}${hints}`;
}

/** `;WITH` is a habit in T-SQL. */
function withoutLeadingSemicolons(sql: string): string {
  const tokens = tokenize(sql, lexicon);
  return textOf(tokens.slice(tokens.findIndex((token) => token.kind !== 'blank' && token.text !== ';')));
}

/** Splits before the first top-level token that passes the test. */
function splitAt(sql: string, test: (token: Token, rest: () => Token[]) => boolean): [string, string] {
  const tokens = tokenize(sql, lexicon);
  const found = tokens.findIndex(
    (token, index) => token.depth === 0 && test(token, () => tokens.slice(index + 1)),
  );
  return found < 0 ? [sql, ''] : [textOf(tokens.slice(0, found)), textOf(tokens.slice(found))];
}

/** GROUP also stands in WITHIN GROUP. */
function endsSelectList(token: Token, rest: () => Token[]): boolean {
  if (!isWord(token, 'GROUP')) return isWord(token, 'FROM', 'WHERE', 'HAVING');
  return isWord(
    rest().find(({ kind }) => kind !== 'blank'),
    'BY',
  );
}

/** OFFSET is not reserved: it is the clause only if ROW or ROWS comes before any other OFFSET. */
function startsPaging(rest: () => Token[]): boolean {
  const next = rest().find((token) => token.depth === 0 && isWord(token, 'ROW', 'ROWS', 'OFFSET'));
  return isWord(next, 'ROW', 'ROWS');
}

function sortKeys(orderBy: string): { expression: string; direction: string }[] {
  const tokens = tokenize(orderBy, lexicon);
  const items: Token[][] = orderBy === '' ? [] : [[]];
  for (const token of tokens.slice(tokens.findIndex((token) => isWord(token, 'BY')) + 1)) {
    if (token.depth === 0 && token.text === ',') items.push([]);
    else items.at(-1)?.push(token.kind === 'blank' ? { ...token, text: ' ' } : token);
  }
  return items.map((item) => {
    const last = item.findLast((token) => token.kind !== 'blank');
    const hasDirection = last !== undefined && isWord(last, 'ASC', 'DESC');
    return {
      expression: textOf(hasDirection ? item.slice(0, item.lastIndexOf(last)) : item).trim(),
      direction: hasDirection ? ` ${last.text}` : '',
    };
  });
}

/** A position or a bare name means a column of the result. After a UNION, so does a qualified name. */
function resultColumn(
  tokens: readonly Token[],
  names: readonly string[],
  isSimple: boolean,
): number | undefined {
  const bare = tokens.filter((token) => token.text !== '(' && token.text !== ')');
  const isName = (token: Token): boolean => token.kind === 'word' || token.kind === 'name';
  const isPath = bare.every((token, index) => (index % 2 === 0 ? isName(token) : token.text === '.'));
  const isCall = tokens.some(
    (token, index) => token.text === '(' && index > 0 && tokens[index - 1]?.text !== '(',
  );
  const last = bare.at(-1);
  if (!last || !isPath || isCall || (bare.length > 1 && isSimple)) return undefined;
  if (/^\d+$/.test(last.text)) return bare.length === 1 ? Number(last.text) - 1 : undefined;
  const closer = last.text.slice(-1);
  const name = last.kind === 'name' ? last.text.slice(1, -1).replaceAll(closer + closer, closer) : last.text;
  const exact = names.indexOf(name);
  const found = exact >= 0 ? exact : names.findIndex((other) => other.toLowerCase() === name.toLowerCase());
  return found < 0 ? undefined : found;
}
