import type { Entry } from '../../../design/catalogue-entries';
import type { TableColumn } from '../../../table';
import { type NativeType, targetType } from './types';

export interface OracleColumn extends TableColumn {
  readonly native: NativeType;
  /** A CHAR's length counts bytes. */
  readonly countsBytes: boolean;
  /** For an identity column: its sequence, and whether NULL draws from it too. */
  readonly generator?: { readonly sequence: string; readonly onNull: boolean };
}

export const COLUMN_TABLES = `all_tab_cols c LEFT JOIN all_tab_identity_cols i
  ON i.owner = c.owner AND i.table_name = c.table_name AND i.column_name = c.column_name`;

export const COLUMN_FIELDS = {
  name: 'c.column_name',
  dataType: 'c.data_type',
  precision: 'c.data_precision',
  scale: 'c.data_scale',
  bytes: 'c.data_length',
  characters: 'c.char_length',
  lengthUnit: 'c.char_used',
  nullable: 'c.nullable',
  defaultLength: 'c.default_length',
  isVirtual: 'c.virtual_column',
  defaultsOnNull: 'c.default_on_null',
  generation: 'i.generation_type',
  sequence: 'i.sequence_name',
} as const;

function optionalNumber(text: string | undefined): number | undefined {
  return text ? Number(text) : undefined;
}

function spelling(
  dataType: string,
  { name, precision, scale, length }: NativeType,
  countsBytes: boolean,
): string {
  if (name === 'NUMBER' && scale !== undefined) return `NUMBER(${precision ?? '*'},${scale})`;
  if (name === 'FLOAT' && precision !== undefined) return `FLOAT(${precision})`;
  if (name === 'CHAR' || name === 'VARCHAR2') return `${name}(${length} ${countsBytes ? 'BYTE' : 'CHAR'})`;
  return length === undefined ? dataType : `${name}(${length})`;
}

export function columnOf(entry: Entry<keyof typeof COLUMN_FIELDS>, isUtf8: boolean): OracleColumn {
  const { dataType = '', generation, sequence } = entry;
  const countsBytes = entry.lengthUnit === 'B';
  const native: NativeType = {
    name: dataType.replace(/\(\d+\)/g, ''),
    precision: optionalNumber(entry.precision),
    scale: optionalNumber(entry.scale),
    length: dataType === 'RAW' ? Number(entry.bytes) : Number(entry.characters) || undefined,
    // In another character set only the server knows a text's bytes, and it refuses too many.
    lengthUnit: countsBytes && isUtf8 ? 'utf8' : undefined,
  };
  const hasExpression = Number(entry.defaultLength) > 0;
  return {
    name: entry.name as string,
    type: targetType(native),
    nativeType: spelling(dataType, native, countsBytes),
    nullable: entry.nullable === 'Y',
    hasDefault: hasExpression || Boolean(generation),
    // An XMLTYPE is listed as virtual too, but has no expression.
    generated: entry.isVirtual === 'YES' && hasExpression,
    identity: generation ? (generation === 'ALWAYS' ? 'always' : 'by-default') : undefined,
    generator: sequence ? { sequence, onNull: entry.defaultsOnNull === 'YES' } : undefined,
    native,
    countsBytes,
  };
}
