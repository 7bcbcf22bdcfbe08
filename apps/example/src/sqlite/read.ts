import {
  BATCH_BYTES,
  type Column,
  converter,
  messageOf,
  quoted,
  type Row,
  RowlineError,
  type RowSet,
  rowSet,
  sizeOf,
  type Value,
} from '@rowline/core';
import type { Reader } from '@rowline/sql';
import { columnsOf } from './catalogue';
import type { SqliteConnection } from './connection';
import { columnType } from './types';

/** The driver gives no column types, but SQLite works them out for a view. An expression has none. */
function describe(connection: SqliteConnection, sql: string): Promise<Column[]> {
  return connection.use((handle) => {
    handle.run(`CREATE TEMP VIEW rowline_result AS ${sql}`);
    try {
      const columns = columnsOf(handle, 'rowline_result');
      return columns.map(({ name, type }) => ({ name, type: columnType(type) ?? { kind: 'dynamic' } }));
    } finally {
      handle.run('DROP VIEW temp.rowline_result');
    }
  });
}

/** A SQLite column can hold anything, so each value is checked on its way to the canonical form. */
function decoder({ name, type }: Column): (value: Value) => Value {
  const convert = type.kind === 'dynamic' ? undefined : converter({ kind: 'dynamic' }, type);
  const convertText = type.kind === 'json' ? converter({ kind: 'text' }, type) : convert;
  return (value) => {
    try {
      const decode = typeof value === 'string' ? convertText : convert;
      return value === null || !decode ? value : decode(value);
    } catch (error) {
      throw new RowlineError('fatal', 'BAD_VALUE', `column ${quoted(name)}: ${messageOf(error)}`);
    }
  };
}

export const reader: Reader<SqliteConnection> = {
  describe,

  async *read(connection, sql, { batchRows }) {
    const columns = await describe(connection, sql);
    const decoders = columns.map(decoder);
    // The driver makes an object of each row, which names such as `1` or `__proto__` would upset.
    const names = columns.map((_, index) => `c${index}`);
    const renamed = `WITH rowline_result (${names}) AS (${sql}\n) SELECT * FROM rowline_result`;
    const statement = await connection.use(() => connection.prepare(renamed));
    const records = statement.iterate();

    function nextRows(): RowSet {
      const rows: Row[] = [];
      let bytes = 0;
      while (rows.length < batchRows && bytes < BATCH_BYTES) {
        const { done, value } = records.next();
        if (done) break;
        const row = decoders.map((decode, index) => decode(value[names[index] as string]));
        rows.push(row);
        bytes += sizeOf(row);
      }
      return rowSet(columns, rows, bytes);
    }

    try {
      for (
        let data = await connection.use(nextRows);
        data.length > 0;
        data = await connection.use(nextRows)
      ) {
        yield data;
      }
    } finally {
      connection.release(statement);
    }
  },
};
