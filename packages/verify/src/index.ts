export { RowlineError } from '@rowline/core';
export type { VerifyOptions } from './options';
export type * from './report';
export { verify } from './verify';
