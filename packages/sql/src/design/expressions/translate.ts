import { type ColumnType, converter, isRowlineError, type Value } from '@rowline/core';
import type { ColumnSchema, ExpressionRules, ExpressionStyle, PortableFunction } from '../../dialect';
import { type Expression, type Operation, parseExpression, Untranslatable } from './parse';

export interface Translation {
  readonly style: ExpressionStyle;
  readonly rules: ExpressionRules;
  /** The source's column of this name, with its name as SQL in the target. */
  column(name: string): { readonly source: ColumnSchema; readonly sql: string } | undefined;
  /** The result is stored in place of the source's, so nothing may depend on a collation or locale. */
  readonly isExact?: boolean;
}

const TEXT: ColumnType = { kind: 'text' };
const NUMBER: ColumnType = { kind: 'decimal' };
const BOOLEAN: ColumnType = { kind: 'boolean' };
const CONDITIONS = ['logic', 'comparison', 'like', 'not', 'isNull', 'in'];
const LITERALS = ['null', 'text', 'number', 'boolean', 'hex', 'bits'];
const TEXT_CAST = /^(?:text|character varying|bpchar)$/;
const NUMBER_CAST = /^(?:numeric|bigint|double precision)$/;
const TAKES_TEXT: readonly PortableFunction[] = ['concat', 'length', 'lower', 'upper', 'trim'];
const FOLLOWS_LOCALE: readonly PortableFunction[] = ['lower', 'upper'];

const isNumber = ({ kind }: ColumnType): boolean => ['integer', 'decimal', 'float'].includes(kind);

/** The target's SQL for an expression that fills a column of `type`; `undefined` if there is no sure one. */
export function translateValue(
  sql: string,
  type: ColumnType | undefined,
  how: Translation,
): string | undefined {
  return attempt(() => new Translator(how).value(parseExpression(sql, how.style), type));
}

export function translateCondition(sql: string, how: Translation): string | undefined {
  return attempt(() => new Translator(how).condition(parseExpression(sql, how.style)));
}

function attempt(translate: () => string): string | undefined {
  try {
    return translate();
  } catch (error) {
    if (error instanceof Untranslatable || isRowlineError(error, 'row')) return undefined;
    throw error;
  }
}

function demand(isSure: boolean): asserts isSure {
  if (!isSure) throw new Untranslatable();
}

function isLiteral(expression: Expression): boolean {
  return expression.kind === 'cast' ? isLiteral(expression.value) : LITERALS.includes(expression.kind);
}

class Translator {
  readonly #how: Translation;

  constructor(how: Translation) {
    this.#how = how;
  }

  condition(expression: Expression): string {
    switch (expression.kind) {
      case 'logic':
        return `(${this.condition(expression.left)} ${expression.operator} ${this.condition(expression.right)})`;
      case 'not':
        return `(NOT ${this.condition(expression.value)})`;
      case 'isNull':
        return `(${this.value(expression.value)} IS NULL)`;
      case 'in': {
        const type = this.#comparedType(expression.value);
        const items = expression.items.map((item) => this.value(item, type));
        return `(${this.value(expression.value)} IN (${items.join(', ')}))`;
      }
      case 'comparison':
      case 'like':
        return this.#comparison(expression);
      default: {
        const type = this.#typeOf(expression);
        demand(type.kind === 'boolean' || type.kind === 'integer');
        const value = this.value(expression, type);
        return type.kind === 'boolean' && this.#how.rules.hasBooleans ? value : `(${value} <> 0)`;
      }
    }
  }

  /** `type` is what the result meets, which says how to read a literal. */
  value(expression: Expression, type?: ColumnType): string {
    switch (expression.kind) {
      case 'null':
        return 'NULL';
      case 'text':
      case 'number':
      case 'boolean':
      case 'hex':
      case 'bits':
        return this.#literal(expression, type ?? this.#typeOf(expression));
      case 'column':
        return this.#column(expression.name).sql;
      case 'cast':
        return this.#withoutCast(expression.value, expression.type, type);
      case 'negative':
        return `(- ${this.#number(expression.value)})`;
      case 'arithmetic':
        return this.#arithmetic(expression);
      case 'call':
        return this.#call(expression.name, expression.args, type);
      case 'case': {
        const branches = expression.branches.map(
          ([when, then]) => `WHEN ${this.condition(when)} THEN ${this.value(then, type)}`,
        );
        return `(CASE ${branches.join(' ')} ELSE ${this.value(expression.otherwise, type)} END)`;
      }
      case 'list':
        demand(expression.items.length === 0 && type?.kind === 'array');
        return this.#how.rules.literal('[]', { kind: 'json' });
      default: {
        const condition = this.condition(expression);
        if (this.#how.rules.hasBooleans && (!type || type.kind === 'boolean')) return condition;
        return `(CASE WHEN ${condition} THEN 1 WHEN NOT ${condition} THEN 0 END)`;
      }
    }
  }

  #comparison({ kind, operator, left, right }: Operation): string {
    const type = this.#comparedType(isLiteral(left) ? right : left);
    // Text sorts by its collation, and these characters are special to only some databases' LIKE.
    demand(type.kind !== 'text' || !/^[<>]=?$/.test(operator));
    const pattern = right.kind === 'cast' ? right.value : right;
    demand(
      kind !== 'like' || (type.kind === 'text' && pattern.kind === 'text' && !/[[\\]/.test(pattern.text)),
    );
    return `(${this.value(left, type)} ${operator} ${this.value(right, type)})`;
  }

  #comparedType(expression: Expression): ColumnType {
    const type = this.#typeOf(expression);
    demand(!['other', 'array', 'json'].includes(type.kind));
    demand(!this.#how.isExact || type.kind !== 'text');
    if (type.kind === 'text') return TEXT;
    return isNumber(type) ? NUMBER : type;
  }

  #literal({ kind, text }: Expression & { readonly text: string }, type: ColumnType): string {
    if (kind === 'number' && isNumber(type)) return text;
    if (type.kind === 'array') {
      demand(text === '{}');
      return this.#how.rules.literal('[]', { kind: 'json' });
    }
    const [cell, from] = cellOf(kind, text, type);
    // PostgreSQL's `\x00`, which a conversion from text would take for the bytes of those characters.
    const isEscapedBytes = type.kind === 'binary' && kind === 'text' && /^\\x[\da-f]*$/.test(text);
    const convert = converter(isEscapedBytes ? { kind: 'dynamic' } : from, type);
    const converted = convert ? convert(cell) : cell;
    return isNumber(type) && /^-?[\d.]+$/.test(`${converted}`)
      ? `${converted}`
      : this.#how.rules.literal(converted, type);
  }

  /** The casts that PostgreSQL's catalogue spells out, and other databases make by themselves. */
  #withoutCast(value: Expression, cast: string, type: ColumnType | undefined): string {
    if (isLiteral(value) || value.kind === 'list') {
      const isNumeric = NUMBER_CAST.test(cast) || cast === 'integer';
      return this.value(value, type ?? (isNumeric ? NUMBER : undefined));
    }
    const { kind } = this.#typeOf(value);
    const isText = kind === 'text' || kind === 'uuid';
    demand((isText && TEXT_CAST.test(cast)) || (kind === 'integer' && NUMBER_CAST.test(cast)));
    return this.value(value, type);
  }

  #arithmetic({ operator, left, right }: Operation): string {
    const joinsText =
      operator === '+' && this.#how.style.functions['+'] && this.#typeOf(left).kind === 'text';
    if (joinsText) return this.#call('concat', [left, right], undefined);
    return `(${this.#number(left)} ${operator} ${this.#number(right)})`;
  }

  #number(expression: Expression): string {
    const type = this.#typeOf(expression);
    // Some databases widen a 32-bit float before they compute with it, and some do not.
    demand(isNumber(type) && !(this.#how.isExact && type.kind === 'float' && type.bits === 32));
    const { wideInteger } = this.#how.rules;
    const isNarrow = expression.kind === 'column' && type.kind === 'integer' && type.bits < 64;
    const value = this.value(expression, NUMBER);
    return isNarrow && wideInteger ? `CAST(${value} AS ${wideInteger})` : value;
  }

  #call(name: PortableFunction, args: readonly Expression[], type: ColumnType | undefined): string {
    const write = this.#how.rules.functions[name];
    demand(write !== undefined && !(this.#how.isExact && FOLLOWS_LOCALE.includes(name)));
    const takesText = TAKES_TEXT.includes(name);
    for (const arg of takesText ? args : []) {
      const argType = this.#typeOf(arg);
      demand(argType.kind === 'text' && !(this.#how.isExact && (argType.fixed || argType.format)));
    }
    const [first] = args;
    const argType = takesText ? TEXT : first && this.#typeOf(first);
    return write(
      args.map((arg) => this.value(arg, argType)),
      type,
    );
  }

  #column(name: string): NonNullable<ReturnType<Translation['column']>> {
    const column = this.#how.column(name);
    demand(column !== undefined);
    return column;
  }

  #typeOf(expression: Expression): ColumnType {
    if (CONDITIONS.includes(expression.kind)) return BOOLEAN;
    switch (expression.kind) {
      case 'boolean':
        return BOOLEAN;
      case 'number':
      case 'negative':
        return NUMBER;
      case 'column':
        return this.#column(expression.name).source.type;
      case 'cast':
        if (NUMBER_CAST.test(expression.type) || expression.type === 'integer') return NUMBER;
        return this.#typeOf(expression.value);
      case 'arithmetic':
        return this.#typeOf(expression.left);
      case 'case':
        return this.#typeOf(expression.branches[0]?.[1] ?? expression.otherwise);
      case 'call':
        return this.#resultOf(expression.name, expression.args[0]);
      default:
        return TEXT;
    }
  }

  #resultOf(name: PortableFunction, first: Expression | undefined): ColumnType {
    if (name === 'length') return { kind: 'integer', bits: 32 };
    if (name === 'uuid') return { kind: 'uuid' };
    return first ? this.#typeOf(first) : { kind: 'timestamp' };
  }
}

/** A literal as a cell, with the type that says how to read it. */
function cellOf(kind: Expression['kind'], text: string, type: ColumnType): readonly [Value, ColumnType] {
  if (kind === 'boolean') return [text === 'true', BOOLEAN];
  if (kind === 'hex') return [Buffer.from(text, 'hex'), { kind: 'binary' }];
  if (kind === 'bits') return [text, { kind: 'bits', isNumber: true }];
  return [text, kind === 'number' && type.kind !== 'text' ? NUMBER : TEXT];
}
