export { TEXT_ENCODING_TYPES as ENCODING_TYPES } from '@rowline/formats';
export type { StdinOptions, StdoutOptions } from './options';
export { stdinNode, stdinSource } from './stdin';
export { stdoutNode, stdoutSink } from './stdout';
