import type { ColumnSchema, DatabaseSchema, Lexicon, OddValue, TableSchema } from '../dialect';
import { isWord, type Token, tokenize } from '../query/tokenize';
import type { Session } from '../session/session';
import { displayName, qualifiedName, type TableName } from '../table';
import { findOddValues, type OddValues } from './odd-values';
import { readSchema } from './roles';

/** What a source's catalogue says of the columns of some rows. */
export interface ColumnOrigins {
  readonly source: DatabaseSchema;
  /** By their names in the rows. A column that a query computes is not among them. */
  readonly columns: ReadonlyMap<string, ColumnSchema>;
  /** No row has NULL in a column that its table declares NOT NULL. */
  readonly keepsNotNull: boolean;
  /** Columns that tell the rows apart. */
  readonly key?: readonly string[];
  readonly holds: OddValues;
}

/** Words after which a column may hold what its table does not. */
const COMBINING = [
  'UNION',
  'EXCEPT',
  'INTERSECT',
  'MINUS',
  'WITH',
  'ROLLUP',
  'CUBE',
  'GROUPING',
  'PIVOT',
  'UNPIVOT',
];
const OUTER = ['LEFT', 'RIGHT', 'FULL', 'OUTER'];
/** `FOR` begins a system-versioned table's history, and `CONNECT` Oracle's walk of a tree. */
const REPEATING = ['JOIN', 'APPLY', 'CONNECT', 'FOR', 'MODEL'];
const AFTER_FROM = ['WHERE', 'GROUP', 'ORDER', 'LIMIT', 'OFFSET', 'FETCH', 'HAVING', 'WINDOW'];
/** Any other function may gather rows, or give several for one. */
const SCALAR = [
  'SELECT',
  'AS',
  'IN',
  'AND',
  'OR',
  'NOT',
  'WHEN',
  'THEN',
  'ELSE',
  'CAST',
  'ROUND',
  'NULLIF',
  'REPLACE',
  'SUBSTRING',
  'SUBSTR',
  'LEFT',
  'RIGHT',
  'CONCAT',
  'NUMERIC',
  'DECIMAL',
  'VARCHAR',
  'CHAR',
];
const TYPE_DECIDING: readonly OddValue[] = ['long-time', 'no-label'];

/** Traces a query's columns to their tables. `undefined` if the dialect cannot read definitions. */
export async function queryOrigins(session: Session, sql: string): Promise<ColumnOrigins | undefined> {
  if (!session.dialect.schema) return undefined;
  const { syntax } = session.dialect;
  const described = await session.describe(sql);
  const nameOf = ({ schema = '', name }: TableName) => ({ schema, name });
  const names = new Map(
    described.flatMap(({ origin }) => (origin ? [[displayName(origin.table), nameOf(origin.table)]] : [])),
  );
  const source = await readSchema(session, [...names.values()]);
  const tables = new Map(source.tables.map((table) => [displayName(table), table]));
  const shape = shapeOf(sql, syntax.lexicon, source);
  const columns = new Map<string, ColumnSchema>();
  for (const { name, origin } of shape.isCombined ? [] : described) {
    const column =
      origin && tables.get(displayName(origin.table))?.columns.find((each) => each.name === origin.column);
    if (column) columns.set(name, column);
  }

  const used = new Set(columns.values());
  const searches = source.tables.map((table) => ({
    from: qualifiedName(syntax, table),
    columns: table.unreadable ? [] : table.columns.filter((column) => used.has(column)),
  }));
  const [only, another] = source.tables;
  return {
    source,
    columns,
    keepsNotNull: shape.keepsNotNull,
    key: only && !another && shape.keepsRows ? keyAmong(only, columns) : undefined,
    holds: await findOddValues((query) => session.query(query), searches, TYPE_DECIDING),
  };
}

/** What the words of a query leave no doubt about. */
function shapeOf(sql: string, lexicon: Lexicon, { expressions }: DatabaseSchema) {
  const tokens = tokenize(sql, lexicon).filter(({ kind }) => kind !== 'blank');
  const top = tokens.filter(({ depth }) => depth === 0);
  const start = top.findIndex((token) => isWord(token, 'FROM', 'TABLE'));
  const end = top.findIndex((token, at) => at > start && isWord(token, ...AFTER_FROM));
  const from = top.slice(start, end < 0 ? undefined : end);
  const list = tokens.slice(0, tokens.indexOf(top[start] as Token));
  const isUnknownCall = (token: Token, at: number): boolean =>
    list[at + 1]?.text === '(' &&
    token.kind !== 'symbol' &&
    !isWord(token, ...SCALAR) &&
    !Object.hasOwn(expressions.functions, token.text.toLowerCase());
  const hasSubquery = from.some(
    (token, at) => token.text === '(' && !isWord(from[at - 1], 'ON', 'USING', 'AND', 'OR'),
  );
  const isCombined =
    start < 0 || tokens.some((token, at) => isWord(token, ...COMBINING) && !isWord(tokens[at + 1], 'TIME'));
  const isOuter = from.some((token) => isWord(token, ...OUTER)) || /\(\s*\+\s*\)/.test(sql);
  const isPlain =
    !isCombined &&
    !hasSubquery &&
    !isOuter &&
    !list.some(isUnknownCall) &&
    !list.slice(1).some((token) => isWord(token, 'SELECT'));
  const repeats = from.some(({ text }) => text === ',') || top.some((token) => isWord(token, ...REPEATING));
  return { isCombined, keepsNotNull: isPlain, keepsRows: isPlain && !repeats };
}

function keyAmong(table: TableSchema, columns: ReadonlyMap<string, ColumnSchema>): string[] | undefined {
  // A query also gives the rows of the tables that inherit from this one, which its key does not cover.
  if (table.guards.some(({ isStructure, events }) => isStructure && events.includes('delete')))
    return undefined;
  const parts = table.indexes.find(({ role }) => role === 'primary')?.parts ?? [];
  const key = parts.flatMap((part) => [...columns].find(([, { name }]) => name === part.column)?.[0] ?? []);
  return key.length > 0 && key.length === parts.length ? key : undefined;
}
