import { isTemporal } from '@rowline/core/internal';
import type { ChecksumSyntax, Comparison, TimeRounding } from '../../../dialect';
import { roundedMicros } from '../values/codecs-time';
import { isMoney } from './other-types';

/** 2000-01-01, from which the server counts its timestamps. */
const EPOCH_SECONDS = 946_684_800;

/** The server rounds that count half away from zero, so before 2000 a half goes down. */
function rounding(precision: number, isTimeOfDay: boolean): TimeRounding {
  const unit = 10 ** (6 - precision);
  return ({ seconds, nanos }) => {
    const units = roundedMicros(nanos) / unit;
    const goesDown = !isTimeOfDay && seconds < EPOCH_SECONDS && units % 1 === 0.5;
    return (goesDown ? Math.floor(units) : Math.round(units)) * unit * 1000;
  };
}

const inQuotes = (text: string): string => `'"' || replace(${text}, '"', '""') || '"'`;

// A reader's transaction fixes DateStyle and extra_float_digits, on which these texts depend.
const checksums: ChecksumSyntax = {
  spell({ type }, value, spelling) {
    switch (spelling) {
      case 'integer':
        return type.kind === 'boolean' ? `${value}::int::text` : `${value}::text`;
      case 'decimal':
        return `trim_scale(${value}::numeric)::text`;
      case 'scaled':
        return `${value}::numeric::text`;
      case 'float':
        return `${value}::float8::text`;
      case 'padded':
        return inQuotes(`rtrim(${value}::text, ' ')`);
      case 'binary':
        return `encode(sha256(${value}), 'hex')`;
      case 'date':
      case 'time':
      case 'timestamp':
        return type.kind === 'timestamptz' ? `(${value} AT TIME ZONE 'UTC')::text` : `${value}::text`;
      default:
        // The text of money depends on the locale, and IS NULL holds for a composite value of NULLs.
        if (isMoney(type.kind === 'array' ? type.element : type)) return undefined;
        if (type.kind === 'other' && type.format?.name === 'composite') return undefined;
        // A cast to text is not always the text that is read: it drops the padding of char(n).
        return inQuotes(`concat(${value})`);
    }
  },
  join: (texts) => texts.join(" || '|' || "),
  hash: (text) => `('x' || left(encode(sha256(convert_to(${text}, 'UTF8')), 'hex'), 15))::bit(60)::int8`,
  quotient: (dividend, divisor) => `(${dividend}::int8 / ${divisor})`,
  filler: (bytes) => `SELECT repeat('x', ${bytes})`,
};

export const comparison: Comparison = {
  storage: (_column, type) =>
    isTemporal(type) ? { roundTime: rounding(type.precision ?? 6, type.kind === 'time') } : {},
  checksums,
};
