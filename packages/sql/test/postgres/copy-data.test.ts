import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CopyDataSplitter } from '../../src/dialects/postgres/write/copy-data';

function framed({ tag, body }) {
  const header = Buffer.from([tag.charCodeAt(0), 0, 0, 0, 0]);
  header.writeInt32BE(body.length + 4, 1);
  return Buffer.concat([header, body]);
}

test('rows and other messages come apart whole, wherever the stream is cut', () => {
  const message = fc.record({
    tag: fc.constantFrom('d', 'd', 'N', 'c'),
    body: fc.uint8Array({ maxLength: 20 }),
  });
  const property = fc.property(
    fc.array(message),
    fc.infiniteStream(fc.integer({ min: 1, max: 40 })),
    (messages, sizes) => {
      const [ends, payload, others] = [[], [], []];
      const splitter = new CopyDataSplitter({
        onRowEnd: (place) => ends.push(place),
        onPayload: (bytes) => payload.push(bytes),
        onOther: (bytes) => others.push(bytes),
      });
      const stream = Buffer.concat(messages.map(framed));
      for (let at = 0; at < stream.length; ) {
        const size = sizes.next().value;
        splitter.push(Buffer.from(stream.subarray(at, at + size)));
        at += size;
      }
      const rows = messages.filter(({ tag }) => tag === 'd').map(({ body }) => body);
      expect(Buffer.concat(payload)).toEqual(Buffer.concat(rows));
      expect(ends.map((end, index) => end - (ends[index - 1] ?? 0))).toEqual(rows.map((row) => row.length));
      expect(Buffer.concat(others)).toEqual(
        Buffer.concat(messages.filter(({ tag }) => tag !== 'd').map(framed)),
      );
    },
  );
  fc.assert(property, { seed: 9, numRuns: 500 });
});
