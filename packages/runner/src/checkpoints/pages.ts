import type { CheckpointPage, Position } from '@rowline/core';
import { fingerprint } from '@rowline/core/internal';

/** A page that is stored apart from its checkpoint. */
export type PageRef = readonly [slot: number, fingerprint: string];

/** A position as a checkpoint holds it. A page that is too small for a slot is there as base64. */
export interface StoredPosition extends Omit<Position, 'pages' | 'bytes'> {
  readonly pages?: readonly (string | PageRef)[];
}

const LARGEST_INLINE_BYTES = 256;

const fingerprints = new WeakMap<Uint8Array, string>();

export function fingerprintOf(page: Uint8Array): string {
  const known = fingerprints.get(page) ?? fingerprint(page);
  fingerprints.set(page, known);
  return known;
}

function base64({ buffer, byteOffset, length }: Uint8Array): string {
  return Buffer.from(buffer, byteOffset, length).toString('base64');
}

export function refsOf(position: StoredPosition | undefined): PageRef[] {
  return position?.pages?.filter((page) => typeof page !== 'string') ?? [];
}

/** For a store that has no slots. */
export function withPagesInline({ version, value, label, pages }: Position): StoredPosition {
  return { version, value, label, pages: pages?.map(base64) };
}

/**
 * Gives each page a slot, and says which slots must be written. A page that is stored already keeps its own.
 * Slots are used again, so that saving needs no right to delete.
 */
export function placePages(
  position: Position,
  before: readonly PageRef[],
): { position: StoredPosition; writes: CheckpointPage[] } {
  const wanted = new Set(position.pages?.filter(needsSlot).map(fingerprintOf));
  const slots = new Map(before.filter(([, name]) => wanted.has(name)).map(([slot, name]) => [name, slot]));
  const taken = new Set(slots.values());
  const writes: CheckpointPage[] = [];
  let free = 0;
  const pages = position.pages?.map((page): string | PageRef => {
    if (!needsSlot(page)) return base64(page);
    const name = fingerprintOf(page);
    if (!slots.has(name)) {
      while (taken.has(free)) free++;
      taken.add(free);
      slots.set(name, free);
      writes.push({ slot: free, base64: base64(page) });
    }
    return [slots.get(name) as number, name];
  });
  for (const slot of new Set(before.map(([slot]) => slot))) {
    if (!taken.has(slot)) writes.push({ slot, base64: '' });
  }
  const { version, value, label } = position;
  return { position: { version, value, label, pages }, writes };
}

function needsSlot(page: Uint8Array): boolean {
  return page.length > LARGEST_INLINE_BYTES;
}

/** The position with its pages, which `found` has by their fingerprints. `undefined` if it lacks one. */
export function withPages(
  stored: StoredPosition,
  found: ReadonlyMap<string, Uint8Array>,
): Position | undefined {
  const { pages: refs, ...position } = stored;
  if (!refs) return position;
  const pages = refs.map((page) =>
    typeof page === 'string' ? Buffer.from(page, 'base64') : found.get(page[1]),
  );
  return pages.every((page) => page !== undefined) ? { ...position, pages } : undefined;
}
