import type { Lexicon } from '../dialect';

export interface Token {
  /** `blank` is white space or a comment; `name` is a quoted identifier; `placeholder` is `:word`. */
  readonly kind: 'blank' | 'word' | 'name' | 'string' | 'placeholder' | 'symbol';
  readonly text: string;
  /** How many parentheses enclose it. A parenthesis counts as outside itself. */
  readonly depth: number;
}

const SPACE = /\s+/y;
const LINE_COMMENT = /--[^\n\r]*/y;
const HASH_COMMENT = /(?:#|--(?=\s|$))[^\n]*/y;
const WORD = /[\p{L}\p{N}_][\p{L}\p{N}_$]*/uy;
const PLACEHOLDER = /:[A-Za-z_]\w*/y;
const SYMBOL = /::|<=>|->>?|#>>?|[<>!]=|<>|=>|@>|<@|<<|>>|[\s\S]/y;
const DOLLAR_TAG = /\$(?:[\p{L}_][\p{L}\p{N}_]*)?\$/uy;
const ALTERNATIVE_QUOTE = /n?q'[^\s]/iy;
const CLOSERS: Readonly<Record<string, string>> = { '(': ')', '[': ']', '{': '}', '<': '>' };

/** Joined, the tokens are the text again. What is left open runs to the end, for the database to refuse. */
export function tokenize(sql: string, lexicon: Lexicon): Token[] {
  const tokens: Token[] = [];
  let depth = 0;
  for (let at = 0; at < sql.length; ) {
    const [kind, end] = scan(sql, at, lexicon);
    const text = sql.slice(at, end);
    if (text === ')') depth--;
    tokens.push({ kind, text, depth });
    if (text === '(') depth++;
    at = end;
  }
  return tokens;
}

export function textOf(tokens: readonly Token[]): string {
  return tokens.map((token) => token.text).join('');
}

export function isWord(token: Token | undefined, ...words: string[]): boolean {
  return token?.kind === 'word' && words.includes(token.text.toUpperCase());
}

function scan(sql: string, at: number, lexicon: Lexicon): readonly [Token['kind'], number] {
  const match = (pattern: RegExp): string | undefined => {
    pattern.lastIndex = at;
    return pattern.exec(sql)?.[0];
  };
  const through = (closer: string, from: number): number => {
    const found = sql.indexOf(closer, from);
    return found < 0 ? sql.length : found + closer.length;
  };
  const first = sql[at] as string;

  const blank = match(SPACE) ?? match(lexicon.hashComments ? HASH_COMMENT : LINE_COMMENT);
  if (blank) return ['blank', at + blank.length];
  if (sql.startsWith('/*', at)) {
    return ['blank', lexicon.nestedComments ? nestedCommentEnd(sql, at) : through('*/', at + 2)];
  }
  if (first === "'") return ['string', quoteEnd(sql, at + 1, "'", lexicon.backslashEscapes)];
  const closer = lexicon.quotes[first];
  if (closer) return ['name', quoteEnd(sql, at + 1, closer, lexicon.backslashEscapes && first === '"')];
  if (lexicon.dollarQuotes) {
    if (match(/e'/iy)) return ['string', quoteEnd(sql, at + 2, "'", true)];
    const tag = match(DOLLAR_TAG);
    if (tag) return ['string', through(tag, at + tag.length)];
  }
  const opener = lexicon.alternativeQuotes ? match(ALTERNATIVE_QUOTE) : undefined;
  if (opener) {
    const delimiter = opener.slice(-1);
    return ['string', through(`${CLOSERS[delimiter] ?? delimiter}'`, at + opener.length)];
  }
  const word = match(WORD);
  if (word) return ['word', at + word.length];
  const placeholder = match(PLACEHOLDER);
  return placeholder
    ? ['placeholder', at + placeholder.length]
    : ['symbol', at + (match(SYMBOL) ?? first).length];
}

function quoteEnd(sql: string, from: number, closer: string, backslashes: boolean | undefined): number {
  for (let at = from; at < sql.length; at++) {
    if (backslashes && sql[at] === '\\') at++;
    else if (sql[at] === closer && sql[++at] !== closer) return at;
  }
  return sql.length;
}

function nestedCommentEnd(sql: string, from: number): number {
  const marks = /\/\*|\*\//g;
  marks.lastIndex = from;
  let open = 0;
  for (let mark = marks.exec(sql); mark; mark = marks.exec(sql)) {
    open += mark[0] === '/*' ? 1 : -1;
    if (open === 0) return marks.lastIndex;
  }
  return sql.length;
}
