export { type DataRecord, JSON_NULL, RowlineError } from '@rowline/core';
export { type JdbcSource, jdbcSource, jdbcSourceNode } from './jdbc-source';
export type { JdbcSourceOptions } from './options';
export type { KyselyQuery, ReturnedRow } from './parameters/built-query';
