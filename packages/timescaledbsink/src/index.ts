export {
  type RejectedRecord,
  RejectedRecordsError,
  type TableSink,
  type WriteCounts,
} from '@rowline/jdbcsink';
export { timescaleSchema } from './hypertable';
export type { TimescaleDbSinkOptions } from './options';
export { timescaleDbSink, timescaleDbSinkNode } from './timescaledb-sink';
