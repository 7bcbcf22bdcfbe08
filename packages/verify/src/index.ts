export { RowlineError } from '@rowline/core';
export { type Flow, verifyFlows } from './flows/verify-flows';
export type { CheckOptions, VerifyOptions } from './options';
export { refreshTables } from './refresh';
export type * from './report';
export { verify } from './verify';
