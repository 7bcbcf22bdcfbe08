export type * from './api';
export { type DlqConfig, dlqConfigSchema } from './dlq-config';
export { graphProblems } from './graph';
