import {
  type Column,
  type ColumnType,
  cellText,
  plainDecimal,
  quoted,
  RowlineError,
  type Value,
} from '@rowline/core';
import { integerCell, shortestFloat32 } from '@rowline/core/internal';
import type oracledb from 'oracledb';
import type { QueryResult } from '../../../dialect';
import { columnType, isLob } from '../schema/types';
import { quote } from '../syntax';
import { dateToText, timeCell, timestampToText, zonedCell } from '../values/times';

type Metadata = Omit<oracledb.Metadata<unknown>, 'dbTypeClass'>;

/** How to get the rows of a query as canonical cells. */
export interface ResultPlan {
  readonly columns: readonly Column[];
  /** The query to run in its place. */
  readonly sql: string;
  /** A single value may be of any size. */
  readonly isUnbounded: boolean;
  /** Changes a fetched row in place. */
  decode(row: unknown[]): Value[];
}

const utcToText = (column: string): string => timestampToText(`SYS_EXTRACT_UTC(${column})`);
const intervalToText = (column: string): string => `TO_CHAR(${column})`;

/** The server must write these as text: the driver would round them, or make objects of them. */
const AS_TEXT = new Map<string, (column: string) => string>([
  ['DATE', dateToText],
  ['TIMESTAMP', timestampToText],
  ['TIMESTAMP WITH TIME ZONE', (column) => `${utcToText(column)} || TO_CHAR(${column}, 'TZH:TZM')`],
  ['TIMESTAMP WITH LOCAL TIME ZONE', utcToText],
  ['INTERVAL DAY TO SECOND', intervalToText],
  ['INTERVAL YEAR TO MONTH', intervalToText],
  ['JSON', (column) => `JSON_SERIALIZE(${column} RETURNING CLOB)`],
  ['VECTOR', (column) => `FROM_VECTOR(${column} RETURNING CLOB)`],
]);
const UNBOUNDED = /LOB|LONG|JSON|VECTOR|XMLTYPE/;
const UNREADABLE = /^(?:OBJECT|CURSOR|BFILE)$/;
const FLOATING_SCALE = -127;

/** Numbers as their digits and LOBs as their contents, whatever the driver's global settings say. */
export function exactFetch(driver: typeof oracledb): oracledb.ExecuteOptions['fetchTypeHandler'] {
  return (field) => {
    const name = typeNameOf(field);
    const asText = name === 'NUMBER' || isLob(name) ? driver.DB_TYPE_VARCHAR : field.dbType;
    const type = (name === 'BLOB' ? driver.DB_TYPE_RAW : asText) as oracledb.DbType;
    // With no converter, the driver may be set to parse text or bytes that are checked to be JSON.
    return field.isJson || field.isOson ? { type, converter: (value) => value } : { type };
  };
}

function typeNameOf(field: Metadata): string {
  return field.dbType?.columnTypeName ?? '';
}

function columnOf(field: Metadata): Column {
  const name = field.dbColumnName ?? field.name;
  const native = typeNameOf(field);
  if (UNREADABLE.test(native)) {
    const message = `the column ${quoted(name)} is of type ${field.dbTypeName}; select its parts, or convert it in the query`;
    throw new RowlineError('config', 'UNSUPPORTED_TYPE', message, { option: 'query', column: name });
  }
  const { precision, scale, byteSize } = field;
  // An expression has the precision 0, and the driver gives a timestamp's digits as its precision.
  const numberScale = precision && scale !== FLOATING_SCALE ? scale : undefined;
  const sizes = {
    precision,
    scale: native === 'NUMBER' ? numberScale : precision,
    length: byteSize || undefined,
  };
  return { name, type: columnType({ name: native, ...sizes }) };
}

/** The driver writes a half as `.5`, and Oracle keeps no trailing zeros. */
function decimalCell(text: string, scale = 0): string {
  const plain = plainDecimal(text);
  if (scale === 0) return plain;
  const point = plain.indexOf('.');
  return point < 0 ? `${plain}.${'0'.repeat(scale)}` : plain.padEnd(point + 1 + scale, '0');
}

function decoderOf(type: ColumnType): ((fetched: never) => Value) | undefined {
  const { kind } = type;
  if (kind === 'integer')
    return (text: string) => (text.length < 16 ? Number(text) : integerCell(BigInt(text)));
  if (kind === 'decimal') return (text: string) => decimalCell(text, type.scale);
  if (kind === 'float' && type.bits === 32) return shortestFloat32;
  if (kind === 'timestamptz' && type.keepsOffset) return zonedCell;
  if (kind === 'timestamp' || kind === 'timestamptz') return (text: string) => timeCell(text, kind);
  return undefined;
}

function selectFrom(sql: string, columns: readonly Column[], expressions: () => string[]): string {
  const names = columns.map(({ name }) => name);
  const unusable = names.find((name, index) => name.includes('"') || names.indexOf(name) < index);
  if (unusable !== undefined) {
    const message = `the query's column ${quoted(unusable)} needs an alias of its own`;
    throw new RowlineError('config', 'BAD_QUERY', message, { option: 'query' });
  }
  const list = expressions().map((expression, index) => `${expression} AS c${index}`);
  // ROWNUM counts the rows in the inner query's order, so the optimizer must keep its ORDER BY.
  return `SELECT ${list.join(', ')} FROM (\n${sql}\n) q WHERE ROWNUM >= 1`;
}

export function planResult(sql: string, fields: readonly Metadata[]): ResultPlan {
  const natives = fields.map(typeNameOf);
  const columns = fields.map(columnOf);
  const decoders = columns.flatMap(({ type }, index) => {
    const decode = decoderOf(type);
    return decode ? [{ index, decode }] : [];
  });
  // An empty LOB arrives as NULL, so each LOB's length follows the query's own columns.
  const lobs = natives.flatMap((native, index) => (isLob(native) ? [index] : []));
  const inner = (index: number): string => `q.${quote((columns[index] as Column).name)}`;
  const expressions = (): string[] => [
    ...natives.map((native, index) => AS_TEXT.get(native)?.(inner(index)) ?? inner(index)),
    ...lobs.map((index) => `LENGTH(${inner(index)})`),
  ];
  const needsText = lobs.length > 0 || natives.some((native) => AS_TEXT.has(native));
  return {
    columns,
    sql: needsText ? selectFrom(sql, columns, expressions) : sql,
    isUnbounded: natives.some((native) => UNBOUNDED.test(native)),
    decode(row) {
      for (const { index, decode } of decoders) {
        if (row[index] !== null) row[index] = decode(row[index] as never);
      }
      for (let lob = lobs.length - 1; lob >= 0; lob--) {
        const index = lobs[lob] as number;
        if (row.pop() === '0') row[index] = natives[index] === 'BLOB' ? Buffer.alloc(0) : '';
      }
      return row as Value[];
    },
  };
}

/** Runs a small statement. A query whose first result shows columns that lose digits runs again, exactly. */
export async function queryText(
  sql: string,
  run: (sql: string) => Promise<oracledb.Result<unknown[]>>,
): Promise<QueryResult> {
  const first = await run(sql);
  if (!first.metaData) return { rows: [], affected: first.rowsAffected ?? 0 };
  const plan = planResult(sql, first.metaData);
  const { rows = [] } = plan.sql === sql || first.rows?.length === 0 ? first : await run(plan.sql);
  const textOf = (cell: Value, index: number): string | null =>
    cell === null ? null : cellText(cell, (plan.columns[index] as Column).type);
  return { rows: rows.map((row) => plan.decode(row).map(textOf)), affected: 0 };
}
