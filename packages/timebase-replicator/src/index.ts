export { type Config, configFrom } from './config';
export { type ReplicateOptions, replicate } from './replicate';
export type { StreamReport } from './stream/run';
