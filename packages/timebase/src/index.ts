export { type StreamInfo, TimebaseClient, type TimeRange } from './client/client';
export type { Cursor, CursorOptions } from './client/cursor';
export type { Frame } from './client/frames';
export type { ConnectionOptions } from './client/transport';
export type { FieldValue, Message, TimebaseObject } from './decode/message';
export { type Change, instantText } from './position/changes';
export { extentOf, isExact, positionAt, rewound } from './position/format';
export { confirmedRange } from './read/range';
export { framesReadBy, positionAfterRows, rowsOf, type Stretch } from './read/stored';
export type { StreamAccess } from './read/stream-access';
export type { CellCheck, Mapping } from './rows/layout';
export { columnNames, fitName, SYMBOL_COLUMN, TIME_COLUMN } from './rows/names';
export type { BuiltRows } from './rows/row-builder';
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
export { Follower, type FollowOptions } from './source/follow';
export { DEFAULT_LOOKBACK_MS, DEFAULT_POLL_INTERVAL_MS, type TimebaseSourceOptions } from './source/options';
export type { StreamBatch } from './source/rounds';
export { type TimebaseSource, timebaseSource, timebaseSourceNode } from './source/source';
