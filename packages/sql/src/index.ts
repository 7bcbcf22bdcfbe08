export * from './dialect';
export * from './driver';
export * from './options';
export * from './query/split-query';
export * from './query/tokenize';
export { type DialectChoice, isPostgresUrl } from './registry';
export * from './session/database';
export * from './session/session';
export * from './table';
