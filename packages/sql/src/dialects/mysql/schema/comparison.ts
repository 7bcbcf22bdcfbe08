import { isTemporal } from '@rowline/core/internal';
import type { ChecksumSyntax, Comparison } from '../../../dialect';
import type { MysqlConnection } from '../connection/connection';

const asText = (value: string): string => `CAST(${value} AS CHAR CHARACTER SET utf8mb4)`;
/** As bytes, so that the collations of two columns cannot clash. */
const inQuotes = (text: string): string => `CONCAT('"', REPLACE(CAST(${text} AS BINARY), '"', '""'), '"')`;
const withoutZeros = (text: string): string => `TRIM(TRAILING '.' FROM TRIM(TRAILING '0' FROM ${text}))`;

const checksums: ChecksumSyntax = {
  spell({ type }, value, spelling) {
    // Adding zero drops the zeros of ZEROFILL.
    const number = `(${value} + 0)`;
    switch (spelling) {
      case 'integer':
      case 'scaled':
        return number;
      case 'decimal':
        return type.kind === 'decimal' && type.scale ? withoutZeros(number) : number;
      case 'float': {
        // The server may drop digits of a very large or small number to fit a width. It must then match nothing.
        const text = `CONCAT(${value} * 1e0)`;
        return `CASE WHEN ABS(${value}) BETWEEN 1e-3 AND 1e14 OR ${text} * 1e0 = ${value} * 1e0 THEN ${text} END`;
      }
      case 'text':
        return inQuotes(asText(value));
      case 'padded':
        return inQuotes(`RTRIM(${asText(value)})`);
      case 'binary':
        return `SHA2(${value}, 256)`;
      case 'own':
        return type.kind === 'bits' ? number : `SHA2(CAST(${value} AS BINARY), 256)`;
      default: {
        // The zero date has no Unix time, and must not pass for the first moment of 1970.
        const micros = `NULLIF(UNIX_TIMESTAMP(${value}), 0) * 1000000`;
        if (type.kind === 'timestamptz') {
          return withoutZeros(`(CAST('1970-01-01' AS DATETIME(6)) + INTERVAL ${micros} MICROSECOND)`);
        }
        return isTemporal(type) && type.precision ? withoutZeros(value) : `CONCAT(${value})`;
      }
    }
  },
  // Unlike CONCAT_WS, it does not pass over a NULL, which is what a text beyond max_allowed_packet becomes.
  join: (texts) => `CONCAT(${texts.join(", '|', ")})`,
  hash: (text) => `CAST(CONV(LEFT(SHA2(${text}, 256), 15), 16, 10) AS SIGNED)`,
  quotient: (dividend, divisor) => `(${dividend} DIV ${divisor})`,
  filler: (bytes) => `SELECT REPEAT('x', ${bytes})`,
};

export function comparison({ server: { isMariadb, modes } }: MysqlConnection): Comparison {
  const rounds = isMariadb
    ? modes.includes('TIME_ROUND_FRACTIONAL')
    : !modes.includes('TIME_TRUNCATE_FRACTIONAL');
  return {
    storage(_column, type) {
      if (!isTemporal(type)) return {};
      const { precision = 0 } = type;
      const unit = 10 ** (9 - precision);
      if (!rounds) return { roundTime: ({ nanos }) => nanos - (nanos % unit) };
      // MySQL rounds to microseconds as it reads a time, and again as it stores it.
      const step = isMariadb ? 1 : 1000;
      return { roundTime: ({ nanos }) => Math.round((Math.round(nanos / step) * step) / unit) * unit };
    },
    checksums,
  };
}
