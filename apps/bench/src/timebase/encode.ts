import { ByteWriter } from '@rowline/core/internal';
import { type Decimal, marketMessage, SIDES, STREAM, SYMBOLS } from './market';

/** The tags of the blocks in a cursor's reply. */
export const TAG = { type: 1, symbol: 2, messages: 3, end: 5, ping: 6, cursor: 7, stream: 9 } as const;

const CLASSES = ['Trade', 'BestBidOffer'];
const DECIMAL64_BIAS = 398;

const field = (name: string, kind: string, detail: string): string =>
  `<field xsi:type="nonStaticDataField"><name>${name}</name><type xsi:type="${kind}">${detail}</type></field>`;
const encoded = (name: string, kind: string, encoding: string): string =>
  field(name, kind, `<encoding>${encoding}</encoding>`);
const descriptor = (kind: string, name: string, ...content: string[]): string =>
  `<classDescriptor xsi:type="${kind}"><name>demo.${name}</name><guid>${name}</guid>${content.join('')}</classDescriptor>`;

export const SCHEMA: string = [
  '<classSet xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">',
  descriptor(
    'enumClass',
    'Side',
    ...SIDES.map((side, value) => `<value><symbol>${side}</symbol><value>${value}</value></value>`),
  ),
  descriptor(
    'recordClass',
    'Market',
    encoded('sequence', 'INTEGER', 'INT64'),
    encoded('exchange', 'VARCHAR', 'ALPHANUMERIC(10)'),
  ),
  descriptor(
    'recordClass',
    'Trade',
    '<parent>Market</parent>',
    ...['price', 'size'].map((name) => encoded(name, 'FLOAT', 'DECIMAL64')),
    field('side', 'enum', '<descriptor>Side</descriptor>'),
  ),
  descriptor(
    'recordClass',
    'BestBidOffer',
    '<parent>Market</parent>',
    ...['bid', 'ask'].map(
      (side) => encoded(`${side}Price`, 'FLOAT', 'DECIMAL64') + encoded(`${side}Size`, 'FLOAT', 'DECIMAL'),
    ),
  ),
  ...CLASSES.map((name) => `<contentClassId>${name}</contentClassId>`),
  '</classSet>',
].join('');

const out = new ByteWriter();

/** The start of a cursor's reply: its id, and the names that its messages refer to. */
export function preamble(cursorId: number): Buffer {
  out.byte(TAG.cursor);
  int64(BigInt(cursorId));
  for (const [tag, names] of [
    [TAG.type, CLASSES],
    [TAG.symbol, SYMBOLS],
  ] as const) {
    for (const [index, name] of names.entries()) {
      out.byte(tag);
      out.int16(index);
      ascii(name);
    }
  }
  out.byte(TAG.stream);
  out.byte(0);
  ascii(STREAM);
  return out.take();
}

/** A block of the messages with these sequence numbers, both inclusive. */
export function messageBlock(sequences: readonly number[]): Buffer {
  out.byte(TAG.messages);
  for (const sequence of sequences) {
    const message = marketMessage(sequence);
    const sizeAt = out.claim(4);
    int64(BigInt(message.micros) * 1000n);
    out.int16(message.symbol);
    out.byte(CLASSES.indexOf(message.type));
    out.byte(0);
    int64(BigInt(sequence));
    alphanumeric10(message.exchange);
    if (message.type === 'Trade') {
      decimal64(message.price);
      decimal64(message.size);
      out.byte(message.side);
    } else {
      for (const [index, value] of message.quote.entries()) (index % 2 === 0 ? decimal64 : scaled)(value);
    }
    out.view.setInt32(sizeAt, out.length - sizeAt - 4);
  }
  out.int32(-1);
  return out.take();
}

function int64(value: bigint): void {
  const at = out.claim(8);
  out.view.setBigInt64(at, value);
}

function ascii(text: string): void {
  out.int16(text.length);
  out.utf8(text);
}

function alphanumeric10(text: string): void {
  let bits = text.length;
  let count = 4;
  for (const character of text) {
    bits = (bits << 6) | (character.charCodeAt(0) - 32);
    for (count += 6; count >= 8; count -= 8) out.byte(bits >> (count - 8));
  }
  if (count > 0) out.byte(bits << (8 - count));
}

function decimal64([units, scale]: Decimal): void {
  out.int32((DECIMAL64_BIAS - scale) << 21);
  out.int32(units);
}

/** For fewer than 65,536 units. */
function scaled([units, scale]: Decimal): void {
  out.byte(0x20 | scale);
  out.byte(units);
  out.byte(units >> 8);
}
