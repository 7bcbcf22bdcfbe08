export * from './dialect';
export * from './driver';
export * from './table';
