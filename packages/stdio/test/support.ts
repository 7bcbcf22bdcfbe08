import { Readable, Writable } from 'node:stream';
import { insertBatch, recordJson, rowSet, warningsOnly } from '@rowline/core';
import { stdinSource, stdoutSink } from '@rowline/stdio';

export const SEED = { seed: 20260723, numRuns: 300 };

export function context(signal = new AbortController().signal) {
  return { log: { ...warningsOnly, warn() {} }, signal };
}

export async function open(stream, options = {}, { batchRows = 1000, signal = undefined } = {}) {
  const plan = await stdinSource(options, stream).plan(context(signal));
  return withData(plan.parts[0].read(context(signal), { batchRows }));
}

/** Each batch of a file is one insert, whose rows the tests know as `data`. */
async function* withData(batches) {
  for await (const batch of batches) yield { ...batch, data: batch.changes[0].rows };
}

/** Writes the batches in one transaction. */
export async function commit(session, batches) {
  const transaction = await session.begin();
  const applied = await transaction.apply(batches);
  await transaction.commit();
  return applied;
}

/** Reads input that arrives in chunks of the given sizes, taken in turn. */
export async function read(input, options = {}, { sizes = [65_536], batchRows = 1000 } = {}) {
  const bytes = Buffer.from(input);
  const chunks = [];
  for (let at = 0; at < bytes.length; at += chunks.at(-1).length) {
    chunks.push(bytes.subarray(at, at + sizes[chunks.length % sizes.length]));
  }
  const batches = [];
  for await (const batch of await open(Readable.from(chunks), options, { batchRows })) batches.push(batch);
  const json = batches.flatMap(({ data }) => data.rows().map((row) => recordJson(data.columns, row)));
  return {
    batches,
    json,
    records: json.map((text) => JSON.parse(text)),
    rows: batches.flatMap(({ data }) => data.rows()),
    places: batches.flatMap(({ data }) => data.rows().map((_, row) => data.locate(row))),
    rejects: batches.flatMap((batch) => batch.rejects ?? []),
  };
}

export function batch(types, rows) {
  const columns = Object.entries(types).map(([name, type]) => ({
    name,
    type: typeof type === 'string' ? { kind: type } : type,
  }));
  return insertBatch(rowSet(columns, rows));
}

export async function write(batches, options = {}) {
  const chunks = [];
  const stream = new Writable({
    write(chunk, _encoding, done) {
      chunks.push(chunk);
      done();
    },
  });
  const writer = await stdoutSink(options, stream).open(context());
  for (const each of batches) writer.prepare(each);
  for (const each of batches) await commit(writer, [each]);
  await writer.finish();
  await writer.close();
  return Buffer.concat(chunks).toString();
}
