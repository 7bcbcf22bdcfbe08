export type * from './format';
export { checkExpansion, FREE_EXPANSION_BYTES } from './input/expansion';
export { loadFormat } from './load-format';
export {
  type EncodingType,
  encodingTypeOption,
  type ReadSettings,
  readOptions,
  TEXT_ENCODING_TYPES,
  type WriteSettings,
  writeOptions,
} from './options';
export { acceptedOperations, type Destination, EncodingSession, type Output } from './output/session';
