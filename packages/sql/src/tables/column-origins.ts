import type { Column } from '@rowline/core';
import type { ColumnOrigins } from '../design/origin';

export type OriginReader = () => Promise<ColumnOrigins | undefined>;

/** Registered, so that it is the same in the ESM and CommonJS builds. */
const ORIGINS = Symbol.for('rowline.columnOrigins');

/**
 * Leaves with some rows' columns the way to ask their source about them, for a sink that makes a table. It stays with
 * this very array, so rows that a transform has rewritten lose it, as they may no longer fit the source's definition.
 */
export function noteOrigins(columns: readonly Column[], read: OriginReader): void {
  if (!Object.hasOwn(columns, ORIGINS)) Object.defineProperty(columns, ORIGINS, { value: read });
}

export function originReaderOf(columns: readonly Column[]): OriginReader | undefined {
  return Reflect.get(columns, ORIGINS);
}
