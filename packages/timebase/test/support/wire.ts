/** Writes what a TimeBase server would, for the cases that no recording has. */

export const T0 = 1_700_000_000_000;

export const bytes = (...parts) =>
  Buffer.concat(
    parts.map((part) => (typeof part === 'string' ? Buffer.from(part, 'hex') : Buffer.from(part))),
  );

export const int = (value, width) =>
  Buffer.from(
    BigInt.asUintN(width * 8, BigInt(value))
      .toString(16)
      .padStart(width * 2, '0'),
    'hex',
  );

export function str(text) {
  const encoded = text.split('').flatMap((character) => {
    const unit = character.charCodeAt(0);
    if (unit > 0 && unit < 0x80) return [unit];
    if (unit < 0x800) return [0xc0 | (unit >> 6), 0x80 | (unit & 0x3f)];
    return [0xe0 | (unit >> 12), 0x80 | ((unit >> 6) & 0x3f), 0x80 | (unit & 0x3f)];
  });
  return bytes(int(encoded.length, 2), encoded);
}

export function decimal64(coefficient, exponent) {
  const size = coefficient < 0n ? -coefficient : coefficient;
  const biased = BigInt(exponent + 398);
  const bits = size < 2n ** 53n ? (biased << 53n) | size : (3n << 61n) | (biased << 51n) | (size - 2n ** 53n);
  return int((coefficient < 0n ? 1n << 63n : 0n) | bits, 8);
}

/** Encodes the messages of one cursor, announcing each class and symbol before its first use. */
export function blockWriter() {
  const known = { guid: new Map(), symbol: new Map() };
  const indexBytes = (index) => (index < 0x8000 ? int(index, 2) : int(0x8000_0000 + index, 4));
  return (messages) =>
    Buffer.concat(
      messages.flatMap((message) => {
        const news = Object.entries(known).flatMap(([part, indexes], position) => {
          if (indexes.has(message[part])) return [];
          indexes.set(message[part], indexes.size);
          return [bytes([position + 1], indexBytes(indexes.size - 1), str(message[part]))];
        });
        const record = bytes(
          int(BigInt(message.millis) * 1_000_000n + BigInt(message.nanos ?? 0), 8),
          indexBytes(known.symbol.get(message.symbol)),
          [known.guid.get(message.guid), 0],
          message.body,
        );
        return [...news, bytes('03', int(record.length, 4), record, 'ffffffff')];
      }),
    );
}

export const escaped = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

/** A type is `INTEGER INT32`, `dateTime`, `object Class Other` or `array` and the type of its elements. */
function typeXml(type) {
  const [kind, ...rest] = type.split(' ');
  const element = kind === 'object' ? 'types' : 'encoding';
  const inner =
    kind === 'array' ? typeXml(rest.join(' ')) : rest.map((it) => `<${element}>${it}</${element}>`).join('');
  return `<type xsi:type="${kind}">${inner}</type>`;
}

/** A schema of `{ Class: { field: type } }`, in which the GUID of a class is its name. */
export function schemaXml(classes, content = Object.keys(classes)) {
  const descriptors = Object.entries(classes).map(([name, fields]) => {
    const list = Object.entries(fields).map(
      ([field, type]) =>
        `<field xsi:type="nonStaticDataField"><name>${escaped(field)}</name>${typeXml(type)}</field>`,
    );
    return `<classDescriptor xsi:type="recordClass"><name>${name}</name><guid>${name}</guid>${list.join('')}</classDescriptor>`;
  });
  const ids = content.map((name) => `<contentClassId>${name}</contentClassId>`);
  return `<classSet xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">${descriptors.join('')}${ids.join('')}</classSet>`;
}

export const TICKS = schemaXml({ Tick: { n: 'INTEGER INT32' } });

/** A message of `TICKS`, `offset` milliseconds after `T0`. */
export const tick = (n, offset = n, symbol = 'A', space = '') => ({
  space,
  millis: T0 + offset,
  symbol,
  guid: 'Tick',
  body: int(n, 4),
});

export const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);
