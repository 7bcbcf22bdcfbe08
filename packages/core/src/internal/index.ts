// Helpers that Rowline's own packages share. They may change in any release.
export * from '../byte-writer';
export { DEFAULT_BATCH_ROWS, NO_ROWS } from '../contracts/batch';
export { type OptionProblem, optionProblems, parseOptions } from '../contracts/node';
export * from '../retry';
export * from '../suggest';
export { integerRange } from '../values/convert/numbers';
export { isTemporal } from '../values/convert/times';
export { portableType } from '../values/formats/portable-type';
export { postgresText } from '../values/formats/postgres-text';
export * from '../values/json';
export * from '../values/number';
export { presenter } from '../values/records';
export * from '../values/spelling';
export { stableText } from '../values/stable-text';
export * from '../values/time/calendar';
export * from '../values/time/format';
export * from '../values/time/parse';
export * from '../values/time/zone';
