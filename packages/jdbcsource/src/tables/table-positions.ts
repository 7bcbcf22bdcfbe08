import { type Position, RowlineError } from '@rowline/core';
import { withoutOrigin } from '../record/delivery-record';

const VERSION = 1;
/** A smaller page goes inside that of its table. */
const LARGEST_INNER_BYTES = 1024;

const ENTRY_BYTES = 64;

interface Value {
  /** The first this many pages each hold a `Header`. The larger pages of those tables follow, in the same order. */
  readonly tables: number;
  /** Set by `rowline state keep`. */
  readonly isDetached?: boolean;
}

interface Header extends Omit<Position, 'pages'> {
  readonly table: string;
  /** Base64, or `null` for a page that is kept apart. */
  readonly pages: readonly (string | null)[];
}

type Packed = readonly [header: Uint8Array, ...apart: Uint8Array[]];

const packed = new WeakMap<Position, Packed>();

/** One position for those of many tables. Each has a page of its own, so only the tables that moved are saved. */
export function joinPositions(positions: ReadonlyMap<string, Position>, label: string): Position {
  const entries = [...positions];
  let pages: Uint8Array[] | undefined;
  return {
    version: VERSION,
    value: { tables: entries.length } satisfies Value,
    label,
    bytes: entries.length * ENTRY_BYTES,
    // Of a backlog's many positions, only the last of each transaction is saved.
    get pages() {
      if (pages) return pages;
      const all = entries.map(([table, position]) => pack(table, position));
      pages = [...all.map(([header]) => header), ...all.flatMap(([, ...apart]) => apart)];
      return pages;
    },
  };
}

export function splitPosition(position: Position | undefined): Map<string, Position> {
  const positions = new Map<string, Position>();
  if (!position) return positions;
  if (position.version !== VERSION) {
    const message = `the checkpoint has format ${position.version}, which needs a newer release of @rowline/jdbcsource`;
    throw new RowlineError('fatal', 'NEWER_CHECKPOINT', message);
  }
  const { tables, isDetached } = position.value as Value;
  const { pages = [] } = position;
  let next = tables;
  for (const page of pages.slice(0, tables)) {
    const { table, pages: own, ...rest }: Header = JSON.parse(Buffer.from(page).toString());
    positions.set(table, {
      ...rest,
      value: isDetached ? withoutOrigin(rest) : rest.value,
      pages: own.map((inner) =>
        inner === null ? (pages[next++] as Uint8Array) : Buffer.from(inner, 'base64'),
      ),
    });
  }
  return positions;
}

function pack(table: string, position: Position): Packed {
  const known = packed.get(position);
  if (known) return known;
  const { version, value, label, pages = [] } = position;
  const isInner = (page: Uint8Array): boolean => page.length <= LARGEST_INNER_BYTES;
  const inner = pages.map((page) => (isInner(page) ? Buffer.from(page).toString('base64') : null));
  const header: Header = { table, version, value, label, pages: inner };
  const made: Packed = [Buffer.from(JSON.stringify(header)), ...pages.filter((page) => !isInner(page))];
  packed.set(position, made);
  return made;
}
