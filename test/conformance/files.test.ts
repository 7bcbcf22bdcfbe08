import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileSink, fileSource } from '@rowline/files';
import { describeSink, describeSource } from '@rowline/testkit';
import { onTestFinished } from 'vitest';
import { replayed } from './change-log';

function newFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'rowline-files-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

describeSource({
  name: 'filesource',
  create(ids) {
    const path = join(newFolder(), 'ids.jsonl');
    writeFileSync(path, ids.map((id) => `{"id":${id}}\n`).join(''));
    return { source: () => fileSource({ path }) };
  },
});

describeSink({
  name: 'filesink',
  create() {
    const folder = newFolder();
    const textOf = (name) => readFileSync(join(folder, name), 'utf8');
    const published = () =>
      readdirSync(folder)
        .filter((name) => name.endsWith('.jsonl'))
        .sort();
    return {
      sink: () => fileSink({ path: join(folder, '{part}.jsonl') }),
      read: () => replayed(published().map(textOf).join('')),
    };
  },
});
