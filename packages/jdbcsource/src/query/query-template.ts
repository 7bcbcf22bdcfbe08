import { isWord, type Token, textOf } from '@rowline/sql';
import { badOption } from './result-columns';

/** A predicate such as `x > :watermark`, by the indexes of its tokens. */
interface Comparison {
  readonly start: number;
  readonly operator: number;
  readonly end: number;
  readonly placeholder: number;
}

const PREDICATE_BOUNDS = (
  'AND OR NOT WHERE ON HAVING SELECT FROM AS WHEN THEN ELSE GROUP ORDER WINDOW LIMIT OFFSET FETCH FOR ' +
  'UNION INTERSECT EXCEPT MINUS JOIN INNER CROSS FULL NATURAL QUALIFY'
).split(' ');

const TWO_WORD_BOUNDS: Readonly<Record<string, readonly string[]>> = {
  LEFT: ['JOIN', 'OUTER'],
  RIGHT: ['JOIN', 'OUTER'],
  CONNECT: ['BY'],
  START: ['WITH'],
  MODEL: ['DIMENSION', 'PARTITION', 'RETURN', 'IGNORE', 'KEEP', 'UNIQUE', 'MAIN', 'REFERENCE'],
};

export const isPlaceholder = (token: Token): boolean =>
  token.kind === 'placeholder' && token.text === ':watermark';
const isSignificant = (token: Token): boolean => token.kind !== 'blank';

/** A piece of SQL, and what it does with its placeholders. */
export class QueryTemplate {
  readonly placeholders: number;
  /** Every placeholder is the lesser side of a comparison. */
  readonly isPlain: boolean;
  /** It asks for rows below the watermark, as in `x > :watermark - 5`. */
  readonly reachesBack: boolean;
  /** It takes a row if any of several values is above the watermark. */
  readonly comparesAlternatives: boolean;
  readonly #tokens: readonly Token[];
  readonly #comparisons: readonly Comparison[];

  constructor(given: readonly Token[]) {
    const tokens = nestCases(given);
    const places = tokens.flatMap((token, index) => (isPlaceholder(token) ? [index] : []));
    for (const place of places) refuseInnerLimit(tokens, place);
    const comparisons = places.flatMap((place) => comparisonAround(tokens, place) ?? []);
    const sides = comparisons.map(({ start, operator, end, placeholder }) => {
      const left = tokens.slice(start, operator);
      const right = tokens.slice(operator + 1, end);
      return placeholder > operator ? { value: left, bound: right } : { value: right, bound: left };
    });
    const values = sides.map(({ value }) => textOf(value.filter(isSignificant)).toLowerCase());
    const hasOrBefore = ({ start }: Comparison, index: number): boolean =>
      tokens.slice(comparisons[index - 1]?.end, start).some((token) => isWord(token, 'OR'));
    this.#tokens = tokens;
    this.#comparisons = comparisons;
    this.placeholders = places.length;
    this.isPlain = comparisons.length === places.length;
    this.reachesBack = sides.some(({ bound }) => subtracts(bound));
    this.comparesAlternatives = comparisons.some(
      (comparison, index) =>
        index > 0 && values[index] !== values[index - 1] && hasOrBefore(comparison, index),
    );
  }

  /** With no `bound`, the comparisons always hold. `otherwise` stands for a placeholder that is in none. */
  fill(bound: string | undefined, otherwise: string): string {
    // In parentheses, so that a cast after it, or a minus before it, cannot change its meaning.
    const texts = this.#tokens.map((token) => (isPlaceholder(token) ? `(${otherwise})` : token.text));
    // Inner comparisons first, so that an outer one that is blanked takes them along.
    const comparisons = this.#comparisons.toSorted((a, b) => a.end - a.start - (b.end - b.start));
    for (const { start, operator, end, placeholder } of comparisons) {
      if (bound === undefined) texts.fill('', start, end)[start] = ' 1=1\n';
      else {
        texts[placeholder] = `(${bound})`;
        texts[operator] = `${this.#tokens[operator]?.text[0]}=`;
      }
    }
    return texts.join('');
  }
}

/** CASE and END enclose an expression as parentheses do. */
function nestCases(tokens: readonly Token[]): Token[] {
  let open = 0;
  return tokens.map((token, index) => {
    const isKeyword = tokens[index - 1]?.text !== '.';
    if (isKeyword && open > 0 && isWord(token, 'END')) open--;
    const nested = { ...token, depth: token.depth + open };
    if (isKeyword && isWord(token, 'CASE')) open++;
    return nested;
  });
}

function subtracts(bound: readonly Token[]): boolean {
  const words = bound.filter(isSignificant);
  // In COALESCE(:watermark, -1), the minus only signs a default.
  const signsDefault = (index: number): boolean =>
    words[index - 1]?.text === ',' && words[index + 2]?.text === ')';
  return words.some(
    (token, index) =>
      isWord(token, 'DATE_SUB', 'SUBDATE', 'SUBTIME') || (token.text === '-' && !signsDefault(index)),
  );
}

/** A limit around the placeholder can give the same rows at every poll, and no more for ever. */
function refuseInnerLimit(tokens: readonly Token[], placeholder: number): void {
  for (const step of [-1, 1]) {
    let depth = (tokens[placeholder] as Token).depth;
    for (let index = placeholder; depth > 0 && tokens[index]; index += step) {
      const token = tokens[index] as Token;
      depth = Math.min(depth, token.depth);
      if (depth === 0 || token.depth !== depth || !isWord(token, 'LIMIT', 'FETCH', 'TOP', 'ROWNUM')) continue;
      if (!/^(?:\d+|first|next|\(|<=?)$/i.test(tokens.slice(index + 1).find(isSignificant)?.text ?? ''))
        continue;
      const message = `a subquery with :watermark cannot have a ${token.text} of its own, which could hide rows; leave it out, as results are streamed`;
      throw badOption('query', 'BAD_QUERY', message);
    }
  }
}

function upperBound(): Error {
  const message =
    ':watermark can only be a lower bound, as in id > :watermark; an upper one could stop at a gap for ever';
  return badOption('query', 'BAD_QUERY', message);
}

/** The innermost predicate that compares the placeholder by `<`, `<=`, `>` or `>=`. */
function comparisonAround(tokens: readonly Token[], placeholder: number): Comparison | undefined {
  for (let depth = (tokens[placeholder] as Token).depth; depth >= 0; depth--) {
    const isInside = (index: number): boolean => {
      const token = tokens[index];
      if (!token || token.depth !== depth) return token !== undefined && token.depth > depth;
      if (tokens[index - 1]?.text === '.') return true;
      return token.text !== ',' && !isWord(token, ...PREDICATE_BOUNDS) && !startsClause(tokens, index);
    };
    const startOf = (index: number): number => {
      let first = index;
      while (isInside(first - 1)) first--;
      return first;
    };
    const start = startOf(placeholder);
    let end = placeholder + 1;
    while (isInside(end)) end++;
    const before = isWord(tokens[start - 1], 'AND') ? tokens.slice(startOf(start - 1), start) : [];
    if (before.some((token) => token.depth === depth && isWord(token, 'BETWEEN'))) throw upperBound();
    for (let operator = start; operator < end; operator++) {
      const token = tokens[operator] as Token;
      if (token.depth !== depth || token.kind !== 'symbol' || !/^[<>]=?$/.test(token.text)) continue;
      if (token.text.startsWith(operator < placeholder ? '>' : '<'))
        return { start, operator, end, placeholder };
      throw upperBound();
    }
  }
  return undefined;
}

/** These words also name functions and columns, so the next one decides. */
function startsClause(tokens: readonly Token[], index: number): boolean {
  const followers = TWO_WORD_BOUNDS[tokens[index]?.text.toUpperCase() ?? ''];
  return followers !== undefined && isWord(tokens.slice(index + 1).find(isSignificant), ...followers);
}
