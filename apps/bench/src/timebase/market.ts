/** A synthetic feed of trades and quotes. Each message follows from its sequence number alone. */

export const STREAM = 'market';
export const SYMBOLS: readonly string[] = Array.from({ length: 200 }, (_, index) => `SYM${index}/USD`);
export const SIDES: readonly string[] = ['BUY', 'SELL'];
const EXCHANGES = ['KRAKEN', 'COINBASE', 'NYSE', 'BITSTAMP'];

const START_MICROS = 1_700_000_000_000_000;
const MICROS_APART = 250;

/** A whole number of units, and the digits of it that lie after the point. */
export type Decimal = readonly [units: number, scale: number];

interface Header {
  readonly micros: number;
  readonly symbol: number;
  readonly sequence: number;
  readonly exchange: string;
}

export type MarketMessage =
  | (Header & {
      readonly type: 'Trade';
      readonly price: Decimal;
      readonly size: Decimal;
      readonly side: number;
    })
  | (Header & {
      readonly type: 'BestBidOffer';
      readonly quote: readonly [Decimal, Decimal, Decimal, Decimal];
    });

/** Sequence numbers start at 1. Three messages in ten are trades. */
export function marketMessage(sequence: number): MarketMessage {
  let state = sequence;
  const below = (limit: number): number => {
    state = Math.imul(state ^ (state >>> 15), 0x2c1b_3c6d) + 0x297a_2d39;
    return (state >>> 4) % limit;
  };
  const micros = START_MICROS + sequence * MICROS_APART;
  const symbol = below(SYMBOLS.length);
  const exchange = EXCHANGES[below(EXCHANGES.length)] as string;
  const cents = 1000 + symbol * 2113 + below(500);
  if (below(10) < 3) {
    const size: Decimal = [1 + below(2e8), 8];
    return { type: 'Trade', micros, symbol, sequence, exchange, price: [cents, 2], size, side: below(2) };
  }
  const quote = [
    [cents, 2],
    [1 + below(9000), 3],
    [cents + 1 + below(5), 2],
    [1 + below(9000), 3],
  ] as const;
  return { type: 'BestBidOffer', micros, symbol, sequence, exchange, quote };
}
