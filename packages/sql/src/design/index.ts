// Reads and makes tables' definitions, for Rowline's own packages. It has an entry of its own, so that a job which
// only moves rows never loads it. It may change in any release.
export { isNamed } from './counters';
export { designTables, kinshipOf } from './design';
export { withPartitions } from './item-names';
export { designColumns, type LoneTableRequest } from './lone-table';
export { findOddValues, type OddValues, searchRows } from './odd-values';
export { type ColumnOrigins, queryOrigins } from './origin';
export { openDdl, readSchema } from './roles';
export { openSnapshot, SourceSnapshot } from './snapshot';
export type * from './types';
