import { quoted, RowlineError } from '@rowline/core';
import { didYouMean } from '@rowline/core/internal';
import type { TableName } from '../table';

/** Names and patterns, as a list or separated by commas: `orders,sales.*`. */
export type TablePatterns = string | readonly string[];

export interface TableSelection {
  /** Every table, unless given. */
  readonly tables?: TablePatterns;
  readonly exclude?: TablePatterns;
}

interface Pattern {
  readonly text: string;
  /** The sources of regular expressions: for the schema, if it names one, and for the table. */
  readonly parts: readonly string[];
  readonly hasWildcards: boolean;
}

const LIST_ITEM = /(?:"[^"]*"|[^,])+/g;
const PIECE = /"((?:[^"]|"")*)"|[^"]/gu;
const WILDCARDS: Readonly<Record<string, string>> = { '*': '.*', '?': '.' };

/**
 * The tables that `tables` matches and `exclude` does not. `*` stands for any text and `?` for one character. A
 * pattern with no schema matches in every schema, double quotes make a dot, comma or star part of a name, and
 * case matters only if some table matches in the case that was typed.
 *
 * @example
 * import { selectTables } from '@rowline/sql';
 *
 * const all = [{ schema: 'sales', name: 'orders' }, { schema: 'sales', name: 'tmp_1' }];
 * console.log(selectTables(all, { tables: 'sales.*', exclude: 'tmp_*' }).length); // 1
 */
export function selectTables<Table extends Required<TableName>>(
  all: readonly Table[],
  { tables, exclude = [] }: TableSelection,
): Table[] {
  const matching = (option: string, given: TablePatterns): Set<Table> => {
    const patterns = parsePatterns(option, given);
    if (option === 'tables' && patterns.length === 0) throw badPattern(option, 'names no table');
    const found = patterns.flatMap((pattern) => {
      const matches = matchesOf(pattern, all);
      // A misspelt exclusion would copy what the user meant to keep back.
      const mayMatchNone = option === 'exclude' && pattern.hasWildcards;
      if (matches.length === 0 && !mayMatchNone) throw noMatch(option, pattern, all);
      return matches;
    });
    return new Set(found);
  };
  const included = tables === undefined ? new Set(all) : matching('tables', tables);
  const excluded = matching('exclude', exclude);
  return all.filter((table) => included.has(table) && !excluded.has(table));
}

function parsePatterns(option: string, given: TablePatterns): Pattern[] {
  return [given]
    .flat()
    .flatMap((list) => list.match(LIST_ITEM) ?? [])
    .map((text) => text.trim())
    .filter((text) => text !== '')
    .map((text) => parsePattern(option, text));
}

function parsePattern(option: string, text: string): Pattern {
  if (text.split('"').length % 2 === 0) throw badPattern(option, `has an open quote in ${quoted(text)}`);
  const parts = [''];
  let hasWildcards = false;
  for (const [piece, inQuotes] of text.replace(/("[^"]*")|\*+/g, (_, name) => name ?? '*').matchAll(PIECE)) {
    if (piece === '.') {
      parts.push('');
      continue;
    }
    const literal = inQuotes?.replaceAll('""', '"') ?? piece;
    const wildcard = WILDCARDS[piece];
    hasWildcards ||= wildcard !== undefined;
    parts[parts.length - 1] += wildcard ?? literal.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  }
  if (parts.length <= 2 && !parts.includes('')) return { text, parts, hasWildcards };
  throw badPattern(option, `has ${quoted(text)}, which is neither a table nor schema.table`);
}

function matchesOf<Table extends Required<TableName>>({ parts }: Pattern, all: readonly Table[]): Table[] {
  const search = (flags: string): Table[] => {
    const [name, schema] = parts.map((part) => new RegExp(`^${part}$`, flags)).reverse();
    return all.filter((table) => name?.test(table.name) && (schema?.test(table.schema) ?? true));
  };
  const exact = search('su');
  return exact.length > 0 ? exact : search('sui');
}

function noMatch(
  option: string,
  { text, parts }: Pattern,
  all: readonly Required<TableName>[],
): RowlineError {
  const names = all.map(({ schema, name }) => (parts.length > 1 ? `${schema}.${name}` : name));
  const message = `${option} has ${quoted(text)}, which matches no table${didYouMean(text, names)}`;
  return new RowlineError('config', 'TABLE_NOT_FOUND', message, { option });
}

function badPattern(option: string, fault: string): RowlineError {
  return new RowlineError('config', 'BAD_OPTIONS', `${option} ${fault}`, { option });
}
