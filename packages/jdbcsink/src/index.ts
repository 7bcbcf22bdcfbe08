export { jdbcSink, jdbcSinkNode } from './jdbc-sink';
export { RejectedRecordsError, type WriteCounts } from './library/outcome';
export {
  type CallersConnection,
  type JdbcSinkOptions,
  type ProgramOptions,
  programSettings,
  type RejectedRecord,
  type SinkHooks,
  tableSinkOptions,
} from './options';
export type { SinkSettings, TableExtension } from './settings';
export { matchColumns } from './table/match';
export { columnNamed } from './table/target';
export { type TableSink, tableSink } from './table-sink';
