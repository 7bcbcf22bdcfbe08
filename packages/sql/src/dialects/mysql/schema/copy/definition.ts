import { nameOf } from '../../../../design/expressions/literals';
import type { CheckSchema, ForeignKeySchema, IndexPart, IndexSchema } from '../../../../dialect';
import { isWord, type Token, textOf, tokenize } from '../../../../query/tokenize';
import { syntax } from '../../syntax';

// The text of SHOW CREATE TABLE is read, because the two servers agree on it. Their information_schema
// tables differ on how defaults and formulas are quoted, and MySQL's serves a stale AUTO_INCREMENT.

export interface ColumnClauses {
  readonly default?: string;
  readonly onUpdate?: string;
  readonly formula?: string;
  readonly check?: string;
}

export interface TableDefinition {
  readonly columns: Map<string, ColumnClauses>;
  readonly indexes: IndexSchema[];
  readonly checks: CheckSchema[];
  readonly foreignKeys: ForeignKeySchema[];
  /** All that follows the list of columns, up to the partitions, without strings. */
  readonly options: string;
  readonly partitions?: string;
}

const AFTER_VALUE = ['ON', 'AUTO_INCREMENT', 'COMMENT', 'CHECK', 'INVISIBLE', 'WITHOUT', 'REF_SYSTEM_ID'];
const INDEX_WORDS = ['PRIMARY', 'UNIQUE', 'KEY', 'FULLTEXT', 'SPATIAL', 'VECTOR'];
const METHODS = ['FULLTEXT', 'SPATIAL', 'VECTOR'];
const PARTITIONS = /\n\s*((?:\/\*!\d+ )?PARTITION BY [\s\S]*)/;

export function parseDefinition(statement: string, schema: string): TableDefinition {
  const { inner, rest } = firstGroup(tokenize(statement, syntax.lexicon));
  const [, partitions] = PARTITIONS.exec(textOf(rest)) ?? [];
  const options = textOf(rest.filter(({ kind }) => kind !== 'string')).replace(PARTITIONS, '');
  const table: TableDefinition = {
    columns: new Map(),
    indexes: [],
    checks: [],
    foreignKeys: [],
    options,
    partitions,
  };
  for (const item of itemsOf(inner)) {
    const [first, name, kind] = outerTokens(item) as [Token | undefined, Token, Token];
    if (first?.kind === 'name') table.columns.set(nameOf(first), columnClauses(item));
    else if (isWord(first, ...INDEX_WORDS)) table.indexes.push(indexOf(item));
    else if (isWord(kind, 'FOREIGN')) table.foreignKeys.push(foreignKeyOf(nameOf(name), item, schema));
    else if (isWord(kind, 'CHECK')) table.checks.push(checkOf(nameOf(name), item));
  }
  return table;
}

/** Cuts tokens at their first pair of parentheses. */
function firstGroup(tokens: readonly Token[]): { before: Token[]; inner: Token[]; rest: Token[] } {
  const open = tokens.findIndex(({ text }) => text === '(');
  const depth = tokens[open]?.depth;
  const close = tokens.findIndex((token, at) => at > open && token.depth === depth);
  return {
    before: tokens.slice(0, open),
    inner: tokens.slice(open + 1, close),
    rest: tokens.slice(close + 1),
  };
}

function itemsOf(list: readonly Token[]): Token[][] {
  const items: Token[][] = [[]];
  for (const token of list) {
    if (token.text === ',' && token.depth === list[0]?.depth) items.push([]);
    else items.at(-1)?.push(token);
  }
  return items;
}

/** Those that are neither blank nor inside parentheses. */
function outerTokens(tokens: readonly Token[]): Token[] {
  return tokens.filter(({ kind, depth }) => kind !== 'blank' && depth === tokens[0]?.depth);
}

function namesIn(tokens: readonly Token[]): string[] {
  return tokens.filter(({ kind }) => kind === 'name').map(nameOf);
}

function columnClauses(item: readonly Token[]): ColumnClauses {
  const outer = outerTokens(item);
  const after = (word: string): string | undefined => {
    const start = outer.findIndex((token) => isWord(token, word));
    if (start < 0) return undefined;
    const end = outer.findIndex((token, at) => at > start && isWord(token, ...AFTER_VALUE));
    const last = outer.at(end < 0 ? -1 : end - 1) as Token;
    return textOf(item.slice(item.indexOf(outer[start + 1] as Token), item.indexOf(last) + 1));
  };
  const inParentheses = (word: string): string | undefined => {
    const at = outer.findIndex((token, index) => isWord(token, word) && outer[index + 1]?.text === '(');
    return at < 0 ? undefined : textOf(firstGroup(item.slice(item.indexOf(outer[at] as Token))).inner);
  };
  const initial = after('DEFAULT');
  return {
    default: initial === 'NULL' ? undefined : initial,
    onUpdate: after('UPDATE'),
    formula: inParentheses('AS'),
    check: inParentheses('CHECK'),
  };
}

function indexOf(item: readonly Token[]): IndexSchema {
  const { before, inner, rest } = firstGroup(item);
  const [first] = outerTokens(before);
  const role = isWord(first, 'UNIQUE') ? 'unique' : 'index';
  return {
    name: namesIn(before)[0],
    role: isWord(first, 'PRIMARY') ? 'primary' : role,
    method: isWord(first, ...METHODS) ? first?.text.toLowerCase() : undefined,
    parts: itemsOf(inner).map(partOf),
    definition: { sql: `(${textOf(inner)})${textOf(rest).trimEnd()}` },
  };
}

function partOf(part: readonly Token[]): IndexPart {
  const outer = outerTokens(part);
  const [first, second] = outer as [Token, Token | undefined];
  const isDescending = isWord(outer.at(-1), 'DESC');
  if (first.kind !== 'name') return { expression: textOf(firstGroup(part).inner), isDescending };
  const prefix = second?.text === '(' ? Number(textOf(firstGroup(part).inner)) : undefined;
  return { column: nameOf(first), prefix, isDescending };
}

function foreignKeyOf(name: string, item: readonly Token[], ownSchema: string): ForeignKeySchema {
  const own = firstGroup(item);
  const referred = firstGroup(own.rest);
  const [parent = '', schema = ownSchema] = namesIn(referred.before).reverse();
  const action = (event: string): string | undefined =>
    new RegExp(`ON ${event} (CASCADE|RESTRICT|SET NULL|SET DEFAULT)`).exec(textOf(referred.rest))?.[1];
  return {
    name,
    columns: namesIn(own.inner),
    parent: { schema, name: parent },
    parentColumns: namesIn(referred.inner),
    onDelete: action('DELETE'),
    onUpdate: action('UPDATE'),
  };
}

function checkOf(name: string, item: readonly Token[]): CheckSchema {
  const { inner, rest } = firstGroup(item);
  return { name, condition: { sql: textOf(inner) }, isUnchecked: textOf(rest).includes('NOT ENFORCED') };
}
