export type * from './api';
export { keepState, resetState, setState, showState } from './checkpoints/commands';
export { EXIT, jsonLogger } from './command';
export { type DlqConfig, dlqConfigSchema } from './dead-letters/config';
export { replay } from './dead-letters/replay';
export { graphProblems } from './graph/problems';
export { allRoutes } from './graph/routes';
export { type PipeOptions, pipe, runJob, startJob } from './job/job';
export { serveMetrics } from './metrics';
export { scoped } from './settings';
export { type ColumnsOptions, columns, columnsNode } from './transform/columns';
export { transformNode } from './transform/node';
export {
  type RecordContext,
  type TransformFunction,
  type TransformResult,
  transform,
} from './transform/transform';
