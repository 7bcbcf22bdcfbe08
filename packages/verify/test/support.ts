import { jdbcSink } from '@rowline/jdbcsink';
import { jdbcSource } from '@rowline/jdbcsource';
import { pipe } from '@rowline/runner';
import { createTestDatabase, hasServer } from '@rowline/testkit/servers';
import { verify } from '@rowline/verify';
import { afterAll, beforeAll, describe } from 'vitest';

export const silent = { debug() {}, info() {}, warn() {}, error() {} };

export const login = ({ jdbcUrl, credentials }) => ({ jdbcUrl, credentials });

/** Runs the suite for each pair of servers, with a source and a target database that its tests share. */
export function between(pairs, suite) {
  for (const [from, to] of pairs) {
    describe.skipIf(!hasServer(from) || !hasServer(to))(`${from} to ${to}`, () => {
      const ends = {
        from,
        to,
        /** Runs each statement on both sides. */
        async both(...statements) {
          for (const sql of statements) await Promise.all([ends.source.query(sql), ends.target.query(sql)]);
        },
        verify: (tables, options = {}) =>
          verify({ from: login(ends.source), to: login(ends.target), tables, logger: silent, ...options }),
        /** The report on one table. */
        table: async (name, options = {}) => (await ends.verify(name, options)).tables[0],
        copy: (name, options = {}) =>
          pipe(
            jdbcSource({ ...login(ends.source), query: `SELECT * FROM ${name}` }),
            jdbcSink({ ...login(ends.target), tableName: name, ...options }),
            { log: silent },
          ),
      };
      beforeAll(async () => {
        [ends.source, ends.target] = await Promise.all([createTestDatabase(from), createTestDatabase(to)]);
      });
      afterAll(() => Promise.all([ends.source?.drop(), ends.target?.drop()]));
      suite(ends);
    });
  }
}

export const isPostgres = (kind) => kind === 'postgres' || kind === 'timescale';

/** A table expression with one column, `seq`, from 1 to `count`. */
export function series(kind, count) {
  if (isPostgres(kind)) return `generate_series(1, ${count}) AS seq`;
  if (kind === 'mariadb') return `seq_1_to_${count}`;
  return `JSON_TABLE(CONCAT('[0', REPEAT(',0', ${count - 1}), ']'), '$[*]' COLUMNS (seq FOR ORDINALITY)) AS s`;
}

/** Each difference as a short text, in order: `changed 7 name,price`. */
export function brief({ differences, error }) {
  if (error) throw new Error(error.message);
  return differences
    .map(({ kind, key, count, columns }) => {
      const parts = [kind, Object.values(key).map(String).join(), columns.map(({ name }) => name).join()];
      return [...parts, count > 1 && `x${count}`].filter(Boolean).join(' ');
    })
    .sort();
}
