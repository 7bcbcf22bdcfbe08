import type { ColumnType, DecimalType, IntervalFormat, OtherType } from '@rowline/core';
import type { Connection } from '../../../dialect';

/** A type that every PostgreSQL has, and which a new column there can therefore be given. */
export interface BuiltInOther extends OtherType {
  readonly postgresName: string;
}

export const PORTABLE_NAMES: ReadonlySet<string> = new Set(
  `interval timetz inet cidr macaddr macaddr8 point line lseg box path polygon circle xml tsvector tsquery
   jsonpath pg_lsn`.split(/\s+/),
);

/** The bit of each field in the upper half of an interval's modifier, from the smallest field up. */
const INTERVAL_FIELDS = [
  [undefined, 1 << 12],
  ['minute', 1 << 11],
  ['hour', 1 << 10],
  ['day', 1 << 3],
  ['month', 1 << 1],
  ['year', 1 << 2],
] as const;

function intervalFormat(modifier: number): IntervalFormat {
  const [smallestUnit] = INTERVAL_FIELDS.find(([, bit]) => (modifier >> 16) & bit) ?? [];
  return { name: 'interval', style: 'postgres', smallestUnit };
}

/** PostGIS keeps the SRID in bits 8 to 27 of the modifier. */
function columnSrid(modifier: number): number | undefined {
  return modifier < 0 ? undefined : (modifier >> 8) & 0xfffff || undefined;
}

/** What the text of a base type stands for. The types of an extension have no fixed ids, only names. */
export function formatByName(name: string, modifier: number): OtherType['format'] {
  switch (name) {
    case 'interval':
      return intervalFormat(modifier);
    case 'timetz':
      return { name: 'zoned-time' };
    case 'xml':
    case 'hstore':
      return { name };
    case 'point':
    case 'lseg':
    case 'path':
    case 'polygon':
    case 'box':
      return { name: 'geometry', encoding: name };
    case 'geometry':
    case 'geography':
      return { name: 'geometry', encoding: 'postgis', srid: columnSrid(modifier) };
    case 'vector':
    case 'halfvec':
    case 'sparsevec':
      return { name: 'vector', sparse: name === 'sparsevec' };
    default:
      return undefined;
  }
}

const MONEY_DIGITS = 19;
/** The amount 123456789 with its separators: the first between groups, and the last group. */
const SAMPLE_AMOUNT = /1\d*(\D*)(?:\d+\D+)*?(\d*9)(?:(\D)(0+))?/;

/** Money is a count of the smallest coin. The session's `lc_monetary` gives its scale and its spelling. */
export async function moneyType(connection: Connection): Promise<DecimalType> {
  const { rows } = await connection.query('SELECT 123456789::money, (-123456789)::money');
  const [positive = '', negative = ''] = rows[0] as readonly string[];
  const [, groupSeparator = '', lastGroup = '', decimalSeparator = '.', zeros = ''] =
    SAMPLE_AMOUNT.exec(positive) ?? [];
  const currency = {
    positive: positive.replace(SAMPLE_AMOUNT, '#'),
    negative: negative.replace(SAMPLE_AMOUNT, '#'),
    decimalSeparator,
    groupSeparator,
    groupSize: lastGroup.length,
  };
  return { kind: 'decimal', precision: MONEY_DIGITS, scale: zeros.length, finiteOnly: true, currency };
}

export function isMoney(type: ColumnType): boolean {
  return type.kind === 'array' ? isMoney(type.element) : 'currency' in type;
}
