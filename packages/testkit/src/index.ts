export type * from './conformance/profile';
export { describeConformance, describeRoundTrip } from './conformance/suite';
export * from './servers';
