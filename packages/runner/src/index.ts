export type * from './api';
export { replay } from './dead-letters/replay';
export { type DlqConfig, dlqConfigSchema } from './dlq-config';
export { graphProblems } from './graph';
export { type PipeOptions, pipe, runJob, startJob } from './job';
export { serveMetrics } from './metrics';
export { keepState, resetState, setState, showState } from './state';
export { transformNode } from './transform/node';
export { type TransformFunction, type TransformResult, transform } from './transform/transform';
