import { isWord, type Token, tokenize } from '../../../query/tokenize';
import type { TableName } from '../../../table';
import { foldName, syntax } from '../syntax';

/** A name in a FROM clause. */
export interface TableReference {
  readonly table: TableName;
  /** The word or name after it, which is its alias if it has one. */
  readonly alias: string | undefined;
  readonly depth: number;
}

const AFTER_FROM = ['WHERE', 'GROUP', 'HAVING', 'ORDER', 'CONNECT', 'START', 'SELECT', 'WITH'];

/** The tokens that matter, with `#` kept inside a word as Oracle does. */
export function significantTokens(sql: string): Token[] {
  const tokens: Token[] = [];
  for (const token of tokenize(sql, syntax.lexicon)) {
    const last = tokens.at(-1);
    const continues = last?.kind === 'word' && (token.text === '#' || token.kind === 'word');
    if (continues) tokens[tokens.length - 1] = { ...last, text: last.text + token.text };
    else tokens.push(token);
  }
  return tokens.filter(({ kind }) => kind !== 'blank');
}

export function nameOf(token: Token | undefined): string | undefined {
  if (token?.kind === 'name') return token.text.slice(1, -1);
  return token?.kind === 'word' ? foldName(token.text) : undefined;
}

/**
 * The names that a query selects from, at any depth. Some may be no
 * table, such as those of a WITH clause. Those over a database link are left out.
 */
export function tablesOf(sql: string): TableReference[] {
  const tokens = significantTokens(sql);
  const isInFrom: boolean[] = [];
  const references: TableReference[] = [];
  let expectsTable = false;
  tokens.forEach((token, index) => {
    const { depth, text } = token;
    if (text === '(') {
      // Joins may stand in parentheses.
      isInFrom[depth + 1] = expectsTable;
      return;
    }
    if (isWord(token, ...AFTER_FROM)) isInFrom[depth] = false;
    const first = expectsTable && !isWord(token, 'SELECT', 'WITH') ? nameOf(token) : undefined;
    if (isWord(token, 'FROM')) isInFrom[depth] = true;
    expectsTable = isWord(token, 'FROM', 'JOIN') || (text === ',' && isInFrom[depth] === true);
    if (first === undefined) return;
    const second = tokens[index + 1]?.text === '.' ? nameOf(tokens[index + 2]) : undefined;
    const next = tokens[index + (second === undefined ? 1 : 3)];
    const table = second === undefined ? { name: first } : { schema: first, name: second };
    if (next?.text !== '@') references.push({ table, alias: nameOf(next), depth });
  });
  return references;
}
