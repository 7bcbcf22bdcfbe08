import type { ExpressionStyle, PortableFunction } from '../../dialect';
import { isWord, type Token, tokenize } from '../../query/tokenize';
import { nameOf, textValueOf } from './literals';

/** The part of SQL's expressions that means the same in every database. */
export type Expression =
  | { readonly kind: 'null' }
  | { readonly kind: 'text' | 'number' | 'boolean' | 'hex' | 'bits'; readonly text: string }
  | { readonly kind: 'column'; readonly name: string }
  | { readonly kind: 'call'; readonly name: PortableFunction; readonly args: readonly Expression[] }
  | { readonly kind: 'cast'; readonly value: Expression; readonly type: string }
  | { readonly kind: 'list'; readonly items: readonly Expression[] }
  | { readonly kind: 'not' | 'isNull' | 'negative'; readonly value: Expression }
  | { readonly kind: 'in'; readonly value: Expression; readonly items: readonly Expression[] }
  | { readonly kind: 'case'; readonly branches: readonly Branch[]; readonly otherwise: Expression }
  | Operation;

type Branch = readonly [condition: Expression, value: Expression];

export interface Operation {
  readonly kind: 'logic' | 'comparison' | 'arithmetic' | 'like';
  readonly operator: string;
  readonly left: Expression;
  readonly right: Expression;
}

/** The expression has no sure equal in the target. */
export class Untranslatable extends Error {}

const COMPARISONS = ['=', '<>', '!=', '<', '<=', '>', '>='];
const NUMBER = /^(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/i;
/** The words that go on with the name of a type, as in `double precision`. */
const TYPE_WORDS = ['VARYING', 'PRECISION', 'WITH', 'WITHOUT', 'TIME', 'ZONE'];
const TAKES_NO_VALUES: readonly PortableFunction[] = ['now', 'utcNow', 'today', 'uuid'];
const EMPTY_DOCUMENTS: Readonly<Record<string, string>> = { json_array: '[]', json_object: '{}' };
const MOST_DEPTH = 200;

export function parseExpression(sql: string, style: ExpressionStyle): Expression {
  return new Parser(sql, style).whole();
}

const not = (value: Expression): Expression => ({ kind: 'not', value });

class Parser {
  readonly #tokens: Token[];
  readonly #style: ExpressionStyle;
  #at = 0;

  constructor(sql: string, style: ExpressionStyle) {
    this.#tokens = tokenize(sql, style.lexicon).filter((token) => token.kind !== 'blank');
    this.#style = style;
  }

  whole(): Expression {
    if (this.#tokens.some((token) => token.depth > MOST_DEPTH)) throw new Untranslatable();
    const expression = this.#logic('OR');
    if (this.#peek()) throw new Untranslatable();
    return expression;
  }

  #logic(operator: 'OR' | 'AND'): Expression {
    const operand = (): Expression => (operator === 'OR' ? this.#logic('AND') : this.#negation());
    let left = operand();
    while (this.#take(operator)) left = { kind: 'logic', operator, left, right: operand() };
    return left;
  }

  #negation(): Expression {
    return this.#take('NOT') ? not(this.#negation()) : this.#predicate();
  }

  #predicate(): Expression {
    const left = this.#sum();
    const comparison = this.#take(...COMPARISONS);
    if (comparison) return this.#comparison(left, comparison === '!=' ? '<>' : comparison);
    const isTest = this.#take('IS');
    const isNegated = this.#take('NOT', '!');
    const predicate = isTest ? this.#test(left) : this.#membership(left);
    if (!predicate && isNegated) throw new Untranslatable();
    return predicate && isNegated ? not(predicate) : (predicate ?? left);
  }

  #comparison(left: Expression, operator: string): Expression {
    const quantifier = this.#take('ANY', 'ALL');
    const right = this.#sum();
    if (!quantifier) return { kind: 'comparison', operator, left, right };
    const list = right.kind === 'cast' ? right.value : right;
    if (list.kind !== 'list' || !['= ANY', '<> ALL'].includes(`${operator} ${quantifier}`)) {
      throw new Untranslatable();
    }
    const membership: Expression = { kind: 'in', value: left, items: list.items };
    return quantifier === 'ANY' ? membership : not(membership);
  }

  #test(value: Expression): Expression {
    const truth = this.#take('TRUE', 'FALSE');
    if (!truth) this.#expect('NULL');
    const isNull: Expression = { kind: 'isNull', value };
    if (!truth) return isNull;
    return {
      kind: 'logic',
      operator: 'AND',
      left: not(isNull),
      right: truth === 'TRUE' ? value : not(value),
    };
  }

  #membership(left: Expression): Expression | undefined {
    if (this.#take('IN')) {
      this.#expect('(');
      return { kind: 'in', value: left, items: this.#items(')') };
    }
    if (this.#take('BETWEEN')) {
      const low: Expression = { kind: 'comparison', operator: '>=', left, right: this.#sum() };
      this.#expect('AND');
      const high: Expression = { kind: 'comparison', operator: '<=', left, right: this.#sum() };
      return { kind: 'logic', operator: 'AND', left: low, right: high };
    }
    // PostgreSQL's catalogue writes LIKE as ~~.
    if (this.#take('~')) this.#expect('~');
    else if (!this.#take('LIKE')) return undefined;
    return { kind: 'like', operator: 'LIKE', left, right: this.#sum() };
  }

  #sum(): Expression {
    let left = this.#product();
    for (let sign = this.#take('+', '-', '|'); sign; sign = this.#take('+', '-', '|')) {
      if (sign === '|') this.#expect('|');
      const right = this.#product();
      left =
        sign === '|'
          ? { kind: 'call', name: this.#functionNamed('||'), args: [left, right] }
          : { kind: 'arithmetic', operator: sign, left, right };
    }
    return left;
  }

  /** Division is left out: databases differ on its scale, and on what a whole number gives. */
  #product(): Expression {
    let left = this.#signed();
    while (this.#take('*')) left = { kind: 'arithmetic', operator: '*', left, right: this.#signed() };
    return left;
  }

  #signed(): Expression {
    if (!this.#take('-')) return this.#withSuffixes();
    const value = this.#signed();
    const isPositive = value.kind === 'number' && !value.text.startsWith('-');
    return isPositive ? { kind: 'number', text: `-${value.text}` } : { kind: 'negative', value };
  }

  #withSuffixes(): Expression {
    let value = this.#primary();
    while (this.#take('::')) value = { kind: 'cast', value, type: this.#typeName() };
    if (!this.#take('AT')) return value;
    this.#expect('TIME');
    this.#expect('ZONE');
    return inZone(this.#withSuffixes(), value);
  }

  #typeName(): string {
    let name = this.#next().text;
    for (;;) {
      if (this.#take('.')) name += `.${this.#next().text}`;
      else if (this.#take('(')) name += `(${this.#items(')').length})`;
      else if (this.#take('[')) name += `[${this.#expect(']')}`;
      else if (isWord(this.#peek(), ...TYPE_WORDS)) name += ` ${this.#next().text}`;
      else return name;
    }
  }

  #primary(): Expression {
    if (this.#take('(')) {
      const inner = this.#logic('OR');
      this.#expect(')');
      return inner;
    }
    const token = this.#next();
    if (token.kind === 'string') return { kind: 'text', text: textValueOf(token, this.#style.lexicon) };
    if (token.kind === 'name') return { kind: 'column', name: nameOf(token) };
    if (/^0x[\da-f]*$/i.test(token.text)) return { kind: 'hex', text: token.text.slice(2) };
    if (/^[\d.]/.test(token.text)) return this.#number(token.text);
    if (token.kind !== 'word') throw new Untranslatable();
    return this.#peek()?.kind === 'string' ? this.#prefixedText(token.text) : this.#word(token.text);
  }

  /** The tokenizer cuts a number at its point, and at the sign of its exponent. */
  #number(start: string): Expression {
    let text = start;
    for (let next = this.#peek()?.text; next; next = this.#peek()?.text) {
      const goesOn = next === '.' || /e$/i.test(text) || (/[.+-]$/.test(text) && /^\d/.test(next));
      if (!goesOn) break;
      text += this.#next().text;
    }
    if (!NUMBER.test(text)) throw new Untranslatable();
    return { kind: 'number', text };
  }

  #prefixedText(prefix: string): Expression {
    const text = textValueOf(this.#next(), this.#style.lexicon);
    if (/^x$/i.test(prefix)) return { kind: 'hex', text };
    if (/^b$/i.test(prefix)) return { kind: 'bits', text };
    if (/^(?:n|date|timestamp|_utf8\w*|_ascii|_latin1)$/i.test(prefix)) return { kind: 'text', text };
    throw new Untranslatable();
  }

  #word(word: string): Expression {
    const lower = word.toLowerCase();
    if (lower === 'null') return { kind: 'null' };
    if (lower === 'true' || lower === 'false') return { kind: 'boolean', text: lower };
    if (lower === 'case') return this.#case();
    if (lower === 'array' && this.#take('[')) return { kind: 'list', items: this.#items(']') };
    if (this.#take('(')) return this.#call(lower, this.#items(')'));
    const name = Object.hasOwn(this.#style.functions, lower) ? this.#style.functions[lower] : undefined;
    const isKeyword = /^(?:current_|local|sys)/.test(lower);
    return name && isKeyword ? { kind: 'call', name, args: [] } : { kind: 'column', name: word };
  }

  #call(word: string, args: readonly Expression[]): Expression {
    const [first, second, third] = args;
    if (word === 'timezone' && first && second) return inZone(first, second);
    if (!first && Object.hasOwn(EMPTY_DOCUMENTS, word))
      return { kind: 'text', text: EMPTY_DOCUMENTS[word] as string };
    if (word === 'if' && first && second && third)
      return { kind: 'case', branches: [[first, second]], otherwise: third };
    const name = this.#functionNamed(word);
    if (TAKES_NO_VALUES.includes(name)) return { kind: 'call', name, args: [] };
    if (args.length !== 1 && name !== 'coalesce' && name !== 'concat') throw new Untranslatable();
    return { kind: 'call', name, args };
  }

  #case(): Expression {
    const subject = isWord(this.#peek(), 'WHEN') ? undefined : this.#sum();
    const branches: Branch[] = [];
    while (this.#take('WHEN')) {
      const right = this.#logic('OR');
      this.#expect('THEN');
      const condition: Expression = subject
        ? { kind: 'comparison', operator: '=', left: subject, right }
        : right;
      branches.push([condition, this.#logic('OR')]);
    }
    const otherwise: Expression = this.#take('ELSE') ? this.#logic('OR') : { kind: 'null' };
    this.#expect('END');
    return { kind: 'case', branches, otherwise };
  }

  #items(closer: string): Expression[] {
    const items: Expression[] = [];
    while (!this.#take(closer)) {
      if (items.length > 0) this.#expect(',');
      items.push(this.#logic('OR'));
    }
    return items;
  }

  #functionNamed(word: string): PortableFunction {
    if (!Object.hasOwn(this.#style.functions, word)) throw new Untranslatable();
    return this.#style.functions[word] as PortableFunction;
  }

  #peek(): Token | undefined {
    return this.#tokens[this.#at];
  }

  #next(): Token {
    const token = this.#tokens[this.#at++];
    if (!token) throw new Untranslatable();
    return token;
  }

  /** Steps over the next token if it is one of these words or symbols, and gives it. */
  #take(...texts: string[]): string | undefined {
    const text = texts.find((candidate) => candidate === this.#peek()?.text.toUpperCase());
    if (text) this.#at++;
    return text;
  }

  #expect(text: string): string {
    if (!this.#take(text)) throw new Untranslatable();
    return text;
  }
}

/** Of all changes of zone, only the present time in UTC has a name everywhere. */
function inZone(zone: Expression, time: Expression): Expression {
  const name = zone.kind === 'cast' ? zone.value : zone;
  const isUtc = name.kind === 'text' && name.text.toUpperCase() === 'UTC';
  if (!isUtc || time.kind !== 'call' || time.name !== 'now') throw new Untranslatable();
  return { kind: 'call', name: 'utcNow', args: [] };
}
