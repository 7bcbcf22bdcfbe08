import type { Replica } from '../../../dialect';
import type { MysqlConnection } from '../connection/connection';
import type { MysqlColumn } from '../schema/types';
import { quote } from '../syntax';

const bytesOf = (text: string): string => `CAST(CONVERT(${text} USING utf8mb4) AS BINARY)`;

/** No session can turn triggers off. */
export const replica: Replica<MysqlConnection> = {
  async suspendChecks(connection) {
    await connection.run('SET @rowline_checks = @@foreign_key_checks, foreign_key_checks = 0');
    return true;
  },

  async resumeChecks(connection) {
    await connection.run('SET foreign_key_checks = @rowline_checks');
  },

  holds(column, literal) {
    const { name, type, dataType } = column as MysqlColumn;
    // MariaDB's JSON is a kind of text, and says so.
    if (dataType === 'json') return `${quote(name)} = CAST(${literal} AS JSON)`;
    if (type.kind === 'binary') {
      const padded = type.fixed ? `RPAD(${literal}, ${type.length}, X'00')` : literal;
      return `CAST(${quote(name)} AS BINARY) = ${padded}`;
    }
    const isText = type.kind === 'json' || (type.kind === 'text' && !type.format);
    if (!isText) return `${quote(name)} = ${literal}`;
    return `${bytesOf(quote(name))} = ${bytesOf(dataType === 'char' ? `RTRIM(${literal})` : literal)}`;
  },

  deleteOne: (table, condition) => `DELETE FROM ${table} WHERE ${condition} LIMIT 1`,
};
