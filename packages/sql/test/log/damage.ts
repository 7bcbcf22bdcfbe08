import fc from 'fast-check';

/** Ways to damage one of some messages: change bytes, cut it short, or lengthen it. */
export function damaged(messages: readonly Buffer[]) {
  const edge = fc.oneof(fc.constantFrom(0, 1, 0x7f, 0x80, 0xfc, 0xfe, 0xff), fc.nat(255));
  return fc
    .record({
      index: fc.nat(messages.length - 1),
      edits: fc.array(fc.tuple(fc.nat(), edge), { minLength: 1, maxLength: 4 }),
      resize: fc.oneof(
        { weight: 4, arbitrary: fc.constant(0) },
        { weight: 1, arbitrary: fc.integer({ min: -30, max: 8 }) },
      ),
    })
    .map(({ index, edits, resize }) => {
      const original = messages[index];
      const message = Buffer.concat([original], Math.max(original.length + resize, 1));
      for (const [at, byte] of resize === 0 ? edits : []) message[at % message.length] = byte;
      return messages.with(index, message);
    });
}

export const RUNS = { seed: 16, numRuns: Number(process.env.ROWLINE_FUZZ_RUNS ?? 1500) };

/** The rows of some events, with their cells decoded. */
export function rowsOf(events) {
  const cells = (image) => (image?.decode ? image.decode() : image);
  return events
    .filter((event) => 'row' in event)
    .map(({ op, row, before }) => [op, cells(row), cells(before)]);
}
