import type { Column } from '@rowline/core';
import type { ResultColumn } from '../../../dialect';
import { isWord, type Token } from '../../../query/tokenize';
import type { Table } from '../../../table';
import type { OracleConnection } from '../connection/connect';
import { catalogue } from '../schema/catalogue';
import { nameOf, significantTokens, tablesOf } from './query-tables';

/** `[qualifier.]column [[AS] alias]`, or with no column, `[qualifier.]*`. */
interface PlainItem {
  readonly qualifier: string | undefined;
  readonly column: string | undefined;
  readonly output: string | undefined;
}

/** With one of these, a column's name need not mean the column of a table in FROM. */
const RESHAPING = 'WITH UNION INTERSECT MINUS EXCEPT PIVOT UNPIVOT MODEL MATCH_RECOGNIZE'.split(' ');

/** A poll describes the same query every time, and the catalogue is slow. */
const lastDescribed = new WeakMap<OracleConnection, { key: string; columns: readonly ResultColumn[] }>();

function plainItem(tokens: readonly Token[]): PlainItem[] {
  let end = 0;
  while (tokens[end + 1]?.text === '.') end += 2;
  const [first, second, ...more] = tokens.slice(end + 1);
  const column = nameOf(tokens[end]);
  const output = first ? nameOf(second ?? first) : column;
  const qualifier = nameOf(tokens[end - 2]);
  if (tokens[end]?.text === '*') return [{ qualifier, column: undefined, output: undefined }];
  const isPlain = column && output && more.length === 0 && (!second || isWord(first, 'AS'));
  return isPlain ? [{ qualifier, column, output }] : [];
}

function plainItems(sql: string): PlainItem[] {
  const outer = significantTokens(sql).filter(({ depth }) => depth === 0);
  if (!isWord(outer[0], 'SELECT') || outer.some((token) => isWord(token, ...RESHAPING))) return [];
  const start = isWord(outer[1], 'DISTINCT', 'UNIQUE', 'ALL') ? 2 : 1;
  const items: Token[][] = [[]];
  for (const token of outer.slice(start)) {
    if (isWord(token, 'FROM')) break;
    if (token.text === ',') items.push([]);
    else items.at(-1)?.push(token);
  }
  return items.flatMap(plainItem);
}

/** Oracle does not say where a result column comes from, so this reads it off the query where that is plain. */
export async function withOrigins(
  connection: OracleConnection,
  sql: string,
  columns: readonly Column[],
): Promise<readonly ResultColumn[]> {
  const key = JSON.stringify([sql, columns]);
  const last = lastDescribed.get(connection);
  if (last?.key === key) return last.columns;
  const items = plainItems(sql);
  const sources: { names: (string | undefined)[]; table: Table }[] = [];
  for (const { table: name, alias, depth } of items.length > 0 ? tablesOf(sql) : []) {
    const table = depth === 0 ? await catalogue.table(connection, name) : undefined;
    if (table) sources.push({ names: [alias, name.name], table });
  }
  const described = columns.map((result): ResultColumn => {
    const [origin, another] = items
      .filter(({ output }) => output === undefined || output === result.name)
      .flatMap(({ qualifier, column = result.name }) =>
        sources
          .filter(({ names }) => qualifier === undefined || names.includes(qualifier))
          .filter(({ table }) => table.columns.some(({ name }) => name === column))
          .map(({ table: { schema, name } }) => ({ table: { schema, name }, column })),
      );
    return origin && !another ? { ...result, origin } : result;
  });
  lastDescribed.set(connection, { key, columns: described });
  return described;
}
