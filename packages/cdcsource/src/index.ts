export { type DataRecord, JSON_NULL, RowlineError } from '@rowline/core';
export { type CdcSource, cdcSource, cdcSourceNode } from './cdc-source';
export type { RecordChange, TableChange, TableEmptied } from './iterate';
export type { CdcSourceOptions, Placement, TargetSteps } from './options';
