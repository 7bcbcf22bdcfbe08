// Helpers that Rowline's own packages share. They may change in any release.
export * from '../byte-writer';
export { DEFAULT_BATCH_ROWS, NO_ROWS } from '../contracts/batch';
export { type OptionProblem, optionProblems, parseOptions } from '../contracts/node';
export * from '../retry';
export * from '../suggest';
export * from '../values/calendar';
export { literalItem } from '../values/convert-literal';
export { integerRange } from '../values/convert-number';
export { isTemporal } from '../values/convert-time';
export * from '../values/json';
export * from '../values/number';
export { presenter } from '../values/records';
export * from '../values/spelling';
export * from '../values/time-format';
export * from '../values/time-parse';
export * from '../values/time-zone';
