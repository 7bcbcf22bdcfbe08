export type * from './conformance/profile';
export * from './servers';
