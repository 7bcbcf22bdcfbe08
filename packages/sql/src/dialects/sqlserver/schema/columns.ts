import type { Entry } from '../../../design/catalogue-entries';
import type { TableColumn } from '../../../table';
import { columnType, type NativeType, spelling } from './types';

export interface SqlServerColumn extends TableColumn {
  readonly native: NativeType;
  readonly collation?: string;
  /** The sequence that its default draws from, as SQL. */
  readonly sequence?: string;
}

const NAME = String.raw`(?:\[(?:[^\]]|\]\])+\]|\w+)`;
const SEQUENCE_DEFAULT = new RegExp(String.raw`^\(*NEXT VALUE FOR (${NAME}(?:\.${NAME})?)\)*$`, 'i');
/** CLR types share this system type, which has no name. */
const CLR_TYPE_ID = '240';

/** Babelfish sends names in a code page. */
export const unicode = (name: string): string => `CAST(${name} AS nvarchar(128))`;

export const COLUMN_TABLES =
  'sys.columns AS c LEFT JOIN sys.default_constraints AS d ON d.object_id = c.default_object_id';

export const COLUMN_FIELDS = {
  name: unicode('c.name'),
  baseType: 'TYPE_NAME(c.system_type_id)',
  declaredType: 'TYPE_NAME(c.user_type_id)',
  typeId: 'c.system_type_id',
  bytes: 'c.max_length',
  precision: 'c.precision',
  scale: 'c.scale',
  collation: 'c.collation_name',
  isNullable: 'c.is_nullable',
  isIdentity: 'c.is_identity',
  isComputed: 'c.is_computed',
  period: `COLUMNPROPERTY(c.object_id, c.name, 'GeneratedAlwaysType')`,
  defaultId: 'c.default_object_id',
  defaultSql: 'd.definition',
} as const;

/** An alias type gives way to its base type. */
export function columnOf(entry: Entry<keyof typeof COLUMN_FIELDS>): SqlServerColumn {
  const { declaredType, collation } = entry;
  const base = entry.typeId === CLR_TYPE_ID ? 'udt' : (entry.baseType ?? declaredType ?? '');
  const native: NativeType = {
    name: declaredType === 'vector' ? declaredType : base.replace('rowversion', 'timestamp'),
    bytes: Number(entry.bytes) > 0 ? Number(entry.bytes) : undefined,
    precision: Number(entry.precision ?? 0),
    scale: Number(entry.scale ?? 0),
    clrName: declaredType,
  };
  const isIdentity = entry.isIdentity === '1';
  const generated = entry.isComputed === '1' || Number(entry.period) > 0 || native.name === 'timestamp';
  const sequence = SEQUENCE_DEFAULT.exec(entry.defaultSql ?? '')?.[1];
  return {
    name: entry.name as string,
    type: columnType(native, /_UTF8$/i.test(collation ?? '')),
    native,
    nativeType: native.name === 'udt' ? (declaredType as string) : spelling(native),
    collation,
    nullable: entry.isNullable === '1',
    hasDefault: Number(entry.defaultId ?? 0) !== 0 || isIdentity || generated,
    identity: isIdentity ? 'always' : sequence ? 'by-default' : undefined,
    generated,
    sequence,
  };
}
