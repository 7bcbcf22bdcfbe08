export { type StreamInfo, TimebaseClient, type TimeRange } from './client/client';
export type { Cursor, CursorOptions } from './client/cursor';
export type { Frame } from './client/frames';
export type { ConnectionOptions } from './client/transport';
export type { FieldValue, Message, TimebaseObject } from './decode/message';
export type { CellCheck, Mapping } from './rows/layout';
export { columnNames, fitName, SYMBOL_COLUMN, TIME_COLUMN } from './rows/names';
export { type Leaf, type UnfoldedSchema, unfold } from './rows/unfold';
export type {
  EnumType,
  Field,
  FieldType,
  IntegerEncoding,
  RecordClass,
  Scalar,
  Schema,
} from './schema/types';
export { type Change, instantText } from './source/changes';
export { Follower, type FollowOptions, type StreamBatch } from './source/follow';
export { DEFAULT_LOOKBACK_MS, DEFAULT_POLL_INTERVAL_MS, type TimebaseSourceOptions } from './source/options';
export { positionAt } from './source/progress';
export { confirmedRange } from './source/range';
export { type TimebaseSource, timebaseSource, timebaseSourceNode } from './source/source';
