import { textValueOf } from '../../../../design/expressions/literals';
import { clauses } from '../../../../design/standard-ddl';
import type { ColumnSchema, Counter, NamedSequence, QualifiedName } from '../../../../dialect';
import { tokenize } from '../../../../query/tokenize';
import { qualifiedName } from '../../../../table';
import type { MysqlConnection } from '../../connection/connection';
import { quote, syntax } from '../../syntax';
import { declaredType } from '../types';
import type { ColumnClauses } from './definition';

/** A row of `information_schema.COLUMNS`. */
export interface ColumnEntry {
  readonly table: string;
  readonly name: string;
  readonly dataType: string;
  readonly columnType: string;
  readonly nullable: string;
  readonly extra: string;
  readonly comment?: string;
  readonly charset?: string;
  readonly collation?: string;
  readonly characters?: string;
  readonly bytes?: string;
  readonly digits?: string;
  readonly scale?: string;
  readonly timePrecision?: string;
  readonly srid?: string;
}

export function columnFields(isMariadb: boolean): Record<keyof ColumnEntry, string> {
  return {
    table: 'TABLE_NAME',
    name: 'COLUMN_NAME',
    dataType: 'DATA_TYPE',
    columnType: 'COLUMN_TYPE',
    nullable: 'IS_NULLABLE',
    extra: 'EXTRA',
    comment: 'COLUMN_COMMENT',
    charset: 'CHARACTER_SET_NAME',
    collation: 'COLLATION_NAME',
    characters: 'CHARACTER_MAXIMUM_LENGTH',
    bytes: 'CHARACTER_OCTET_LENGTH',
    digits: 'NUMERIC_PRECISION',
    scale: 'NUMERIC_SCALE',
    timePrecision: 'DATETIME_PRECISION',
    srid: isMariadb ? 'NULL' : 'SRS_ID',
  };
}

export interface ColumnSurroundings {
  readonly connection: MysqlConnection;
  readonly table: QualifiedName;
  readonly autoIncrement: Counter;
  readonly sequences: readonly NamedSequence[];
  /** The conditions of the table's checks, and of its columns'. */
  readonly conditions: readonly string[];
}

export const jsonCheck = (column: string): string => `json_valid(${quote(column)})`;

export async function columnSchema(
  entry: ColumnEntry,
  own: ColumnClauses,
  around: ColumnSurroundings,
): Promise<ColumnSchema> {
  const { name, extra, charset, collation, srid } = entry;
  // MariaDB's JSON is LONGTEXT with a check.
  const isCheckedText = entry.dataType === 'longtext' && around.conditions.includes(jsonCheck(name));
  const dataType = isCheckedText ? 'json' : entry.dataType;
  const labels = dataType === 'enum' ? await readLabels(entry, around) : undefined;
  const columnType = labels ? enumType(labels) : entry.columnType;
  const sequence = around.sequences.find((each) => own.default === `nextval(${qualifiedName(syntax, each)})`);
  const initial = sequence ? undefined : await exactDefault(entry, own.default, around);
  return {
    name,
    type: typeOf({ ...entry, dataType }, around.connection),
    nativeType: isCheckedText ? 'json' : columnType,
    declaration: {
      sql: clauses(columnType, charset && `CHARACTER SET ${charset} COLLATE ${collation}`),
    },
    collation,
    ignoresCase: collation?.endsWith('_ci'),
    labels,
    nullable: entry.nullable === 'YES',
    default: initial === undefined ? undefined : { sql: initial },
    generated: own.formula ? { sql: own.formula, isStored: extra.includes('STORED') } : undefined,
    counter: extra.includes('auto_increment') ? around.autoIncrement : sequence,
    onUpdate: own.onUpdate,
    comment: entry.comment || undefined,
    attributes: clauses(
      srid && `SRID ${srid}`,
      extra.includes('INVISIBLE') && !/ROW (?:START|END)/.test(extra) && 'INVISIBLE',
    ),
    oddValues: oddValuesOf(dataType, quote(name)),
  };
}

/** A backslash escapes, under the settings that definitions are made with. */
export function plainText(text: string): string {
  return `'${text.replace(/['\\]/g, '$&$&').replaceAll('\0', '\\0')}'`;
}

export function enumType(labels: readonly string[]): string {
  return `enum(${labels.map(plainText).join()})`;
}

function typeOf(entry: ColumnEntry, { server }: MysqlConnection): ColumnSchema['type'] {
  // The length of a TEXT is a size of storage, which nobody chose as a limit.
  if (entry.dataType.endsWith('text')) return { kind: 'text' };
  const [characters = 0, bytes = 0, digits = 0, scale = 0, timePrecision = 0, srid = 0] = (
    ['characters', 'bytes', 'digits', 'scale', 'timePrecision', 'srid'] as const
  ).map((size) => Number(entry[size] ?? 0));
  const sizes = { characters, bytes, digits, scale, timePrecision, srid };
  // A table may hold zero dates, whatever the server's mode is now.
  const type = declaredType({ ...entry, ...sizes, charset: entry.charset }, { ...server, modes: [] });
  // FLOAT(10,6) is read as the digits that it shows, which take a double.
  return type.kind === 'float' && entry.scale !== undefined ? { ...type, bits: 64 } : type;
}

function oddValuesOf(dataType: string, column: string): ColumnSchema['oddValues'] {
  if (['date', 'datetime', 'timestamp'].includes(dataType)) {
    return { 'zero-date': `MONTH(${column}) = 0 OR DAYOFMONTH(${column}) = 0` };
  }
  if (dataType === 'time') return { 'long-time': `TIME_TO_SEC(${column}) NOT BETWEEN 0 AND 86399.999999` };
  return dataType === 'enum' ? { 'no-label': `${column} + 0 = 0` } : undefined;
}

/** The catalogue shows a character of four bytes as a question mark, so only the rows can tell what it is. */
function mayBeMangled({ charset }: ColumnEntry, text: string): boolean {
  return charset === 'utf8mb4' && text.includes('?');
}

async function readLabels(entry: ColumnEntry, { connection, table }: ColumnSurroundings): Promise<string[]> {
  const labels = tokenize(entry.columnType, syntax.lexicon)
    .filter(({ kind }) => kind === 'string')
    .map((token) => textValueOf(token, syntax.lexicon));
  if (!mayBeMangled(entry, entry.columnType)) return labels;
  const column = quote(entry.name);
  const { rows } = await connection.query(
    `SELECT DISTINCT ${column} + 0, CONCAT(${column}) FROM ${qualifiedName(syntax, table)} WHERE ${column} + 0 > 0`,
  );
  for (const [position, label] of rows) labels[Number(position) - 1] = label as string;
  return [...new Set(labels)];
}

async function exactDefault(
  entry: ColumnEntry,
  shown: string | undefined,
  { connection, table }: ColumnSurroundings,
): Promise<string | undefined> {
  if (!shown?.startsWith("'") || !mayBeMangled(entry, shown)) return shown;
  const { rows } = await connection.query(
    `SELECT DEFAULT(${quote(entry.name)}) FROM ${qualifiedName(syntax, table)} LIMIT 1`,
  );
  return rows[0]?.[0] ? plainText(rows[0][0]) : shown;
}
