import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { insertBatch, rowChanges, rowSet, warningsOnly } from '@rowline/core';
import { fileSource } from '@rowline/files';
import { onTestFinished } from 'vitest';

export const log = { ...warningsOnly, warn() {}, error() {} };
const context = { log, signal: new AbortController().signal };

/** A folder with these files, removed when the test ends. */
export function folder(files = {}) {
  const dir = mkdtempSync(join(tmpdir(), 'rowline-files-'));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  const at = (name) => join(dir, name);
  const write = (name, content) => {
    mkdirSync(dirname(at(name)), { recursive: true });
    writeFileSync(at(name), content);
  };
  for (const [name, content] of Object.entries(files)) write(name, content);
  return { dir, at, write, text: (name) => readFileSync(at(name), 'utf8') };
}

/** Reads the files as a runner would, and stops after `batches` of them. */
export async function read(options, { batches: most = Number.POSITIVE_INFINITY, ...request } = {}) {
  const plan = await fileSource(options).plan(context);
  const batches = [];
  for await (const batch of plan.parts[0].read(context, { batchRows: 1000, ...request })) {
    if (batches.push(batch) >= most) break;
  }
  const sets = batches.flatMap(rowChanges).map((change) => change.rows);
  return {
    batches,
    columns: sets[0]?.columns,
    rows: sets.flatMap((data) => data.rows()),
    position: batches.findLast((batch) => batch.position)?.position ?? request.position,
  };
}

/** A source of these batches. An error among them is thrown, and a function is called. */
export function sourceOf(batches, traits = {}) {
  async function* readAll() {
    for (const batch of batches) {
      if (batch instanceof Error) throw batch;
      if (typeof batch === 'function') await batch();
      else yield batch;
    }
  }
  return {
    role: 'source',
    resumable: false,
    bounded: true,
    repeatable: false,
    emits: ['insert'],
    plan: async () => ({ identity: {}, parts: [{ id: '', read: readAll }] }),
    ...traits,
  };
}

export function rowsOf(types, rows) {
  const columns = Object.entries(types).map(([name, type]) => ({
    name,
    type: typeof type === 'string' ? { kind: type } : type,
  }));
  return rowSet(columns, rows);
}

export const batch = (types, rows) => insertBatch(rowsOf(types, rows));
