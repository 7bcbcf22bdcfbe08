export * from './database';
export * from './dialect';
export * from './driver';
export * from './options';
export * from './query/split-query';
export * from './query/tokenize';
export type { DialectChoice } from './registry';
export * from './session';
export * from './table';
