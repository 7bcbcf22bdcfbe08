export { describeSink } from './conformance/connectors/sink';
export type { SinkFixture, SinkProfile } from './conformance/connectors/sink-bench';
export { describeSource } from './conformance/connectors/source';
export type { SourceFixture, SourceProfile } from './conformance/connectors/source-bench';
export type * from './conformance/profile';
export { describeConformance, describeRoundTrip } from './conformance/suite';
export * from './servers';
