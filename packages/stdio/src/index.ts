export { ENCODING_TYPES, type StdinOptions, type StdoutOptions } from './options';
export { stdinNode, stdinSource } from './stdin';
export { stdoutNode, stdoutSink } from './stdout';
