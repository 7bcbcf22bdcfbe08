import { createReadStream } from 'node:fs';
import { open, readdir, rename, rm, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { BATCH_BYTES, messageOf, RowlineError } from '@rowline/core';
import {
  DEFAULT_BATCH_ROWS,
  isRunning,
  makeFolder,
  OWNER_ONLY,
  syncFolder,
  unlessMissing,
} from '@rowline/core/internal';

/** Resolves once the lines are on disk. Other jobs may append to the same file. */
export async function appendLines(path: string, lines: readonly string[]): Promise<void> {
  if (lines.length === 0) return;
  const text = `${lines.join('\n')}\n`;
  try {
    await makeFolder(dirname(path));
    // If a replay took the file away meanwhile, it may not have seen these lines.
    while ((await append(path, text)) !== (await unlessMissing(stat(path)))?.ino);
  } catch (cause) {
    const message = `cannot store dead letters in ${path}: ${messageOf(cause)}`;
    throw new RowlineError('fatal', 'DEAD_LETTER_FILE', message, { option: 'dlqConfig', cause });
  }
}

/** Gives the inode that it wrote to. */
async function append(path: string, text: string): Promise<number> {
  const file = await open(path, 'a+', OWNER_ONLY);
  try {
    const { size, ino } = await file.stat();
    const last = Buffer.from('\n');
    if (size > 0) await file.read(last, 0, 1, size - 1);
    // One system call keeps other writers' lines apart. A crash may have left half a line.
    const bytes = Buffer.from(last.toString() === '\n' ? text : `\n${text}`);
    const { bytesWritten } = await file.write(bytes);
    if (bytesWritten < bytes.length) throw new Error('the disk is full');
    await file.sync();
    if (size === 0) await syncFolder(dirname(path));
    return ino;
  } finally {
    await file.close();
  }
}

/** Every line of the file, and of the files that a replay has made of it. It changes nothing. */
export async function* readLines(path: string): AsyncGenerator<readonly string[]> {
  const names = (await unlessMissing(readdir(dirname(path)))) ?? [];
  const claimed = names.filter((name) => name.startsWith(`${basename(path)}.replaying-`));
  for (const name of [...claimed, basename(path)]) {
    const pages = pagesOf(join(dirname(path), name), 0);
    // A file can be missing only at its first page.
    const first = await unlessMissing(pages.next());
    if (first?.value) yield first.value;
    yield* pages;
  }
}

/** Takes a page of lines, and gives those to keep. */
type Sift = (lines: readonly string[]) => Promise<readonly string[]>;

/**
 * Passes each line of the file through `sift` once. The file is first renamed, so that jobs can go on
 * appending and no other replay gets the same lines. That name holds the process and the lines done, so
 * what a crash leaves is put back next time.
 */
export async function siftLines(path: string, sift: Sift): Promise<void> {
  const prefix = `${basename(path)}.replaying-`;
  for (const name of (await unlessMissing(readdir(dirname(path)))) ?? []) {
    const [, pid, done] =
      (name.startsWith(prefix) && /^(\d+)-\w+-(\d+)$/.exec(name.slice(prefix.length))) || [];
    if (pid === undefined || isInUse(Number(pid), path)) continue;
    await claimAndSift(path, join(dirname(path), name), Number(done), async (lines) => lines);
  }
  await claimAndSift(path, path, 0, sift);
}

const siftingHere = new Set<string>();
let claims = 0;

async function claimAndSift(path: string, from: string, linesDone: number, sift: Sift): Promise<void> {
  const stem = `${path}.replaying-${process.pid}-${claims++}`;
  let done = linesDone;
  if (!(await unlessMissing(rename(from, `${stem}-${done}`).then(() => true)))) return;
  siftingHere.add(path);
  try {
    for await (const page of pagesOf(`${stem}-${done}`, done)) {
      await appendLines(path, await sift(page.filter((line) => line !== '')));
      await rename(`${stem}-${done}`, `${stem}-${done + page.length}`);
      await syncFolder(dirname(path));
      done += page.length;
    }
    await rm(`${stem}-${done}`);
  } finally {
    siftingHere.delete(path);
  }
}

async function* pagesOf(path: string, skip: number): AsyncGenerator<string[]> {
  let page: string[] = [];
  let bytes = 0;
  let seen = 0;
  let rest = '';
  for await (const chunk of createReadStream(path, 'utf8') as AsyncIterable<string>) {
    const lines = chunk.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() as string;
    for (const line of lines) {
      if (seen++ < skip) continue;
      bytes += line.length;
      if (page.push(line) < DEFAULT_BATCH_ROWS && bytes < BATCH_BYTES) continue;
      yield page;
      page = [];
      bytes = 0;
    }
  }
  if (rest !== '' && seen >= skip) page.push(rest);
  if (page.length > 0) yield page;
}

function isInUse(pid: number, path: string): boolean {
  // In a container, every run has the same process id.
  if (pid === process.pid) return siftingHere.has(path);
  return isRunning(pid);
}
