export { SourceSnapshot } from '@rowline/sql/design';
export { SyncFailedError, SyncRefusedError } from './errors';
export { type Following, type FollowOptions, follow } from './follow';
export type { SyncOptions } from './options';
export type { PlannedColumn, PlannedTable, SyncPlan } from './plan/plan-types';
export type { SyncFailure, SyncReport, TableReport, TableStatus } from './report';
export { planSync, SyncRun } from './run';
export { type SnapshotOptions, snapshotSource } from './snapshot-source';
export { carryOut, sync } from './sync';
