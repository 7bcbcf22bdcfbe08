import { fitsXml } from '../client/xml';
import type { Instant } from '../position/marks';
import { type StreamAccess, storedFrames } from './stream-access';

/** A cursor gives way to a narrower one after this many messages of known symbols, or as many for each other one. */
const WASTE = { least: 10_000, perSymbol: 5 };

/** The last message of each symbol that a space has from a millisecond on. It reads backwards. */
export async function findHeads(
  access: StreamAccess,
  space: string,
  from: number,
): Promise<Map<string, Instant>> {
  const heads = new Map<string, Instant>();
  const all = await access.client.listSymbols(access.stream, access.signal);
  const wanted = new Set(all.filter(fitsXml));
  for (let to: number | undefined; wanted.size > 0; ) {
    const symbols = heads.size > 0 ? [...wanted] : undefined;
    let wasteLeft = Math.max(WASTE.least, WASTE.perSymbol * wanted.size);
    for await (const frames of storedFrames(access, { space, symbols, from, to, reverse: true })) {
      for (const { symbol, millis, nanos } of frames) {
        if (heads.has(symbol)) wasteLeft--;
        else heads.set(symbol, { millis, nanos });
        wanted.delete(symbol);
        to = millis;
      }
      if (wasteLeft < 0 || wanted.size === 0) break;
    }
    if (wasteLeft >= 0) break;
  }
  return heads;
}
