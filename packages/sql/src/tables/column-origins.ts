import type { Column } from '@rowline/core';
import { originReaderOf as readerOf } from '@rowline/core/internal';
import type { ColumnOrigins } from '../design/origin';

export { noteOrigins } from '@rowline/core/internal';

export type OriginReader = () => Promise<ColumnOrigins | undefined>;

/** Only SQL sources note origins, so they are always of this kind. */
export function originReaderOf(columns: readonly Column[]): OriginReader | undefined {
  return readerOf(columns) as OriginReader | undefined;
}
