export { jdbcSink, jdbcSinkNode } from './jdbc-sink';
export { type JdbcSinkOptions, type RejectedRecord, type SinkHooks, tableSinkOptions } from './options';
export type { SinkSettings, TableExtension } from './settings';
export { columnNamed } from './table/target';
export { RejectedRecordsError, type TableSink, tableSink, type WriteCounts } from './table-sink';
