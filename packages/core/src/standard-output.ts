import { createWriteStream } from 'node:fs';
import { Socket } from 'node:net';
import type { Writable } from 'node:stream';

let fileOutput: Writable | undefined;

/**
 * Standard output, as a stream that fails when the disk is full. Where that is a file, `process.stdout` makes
 * one system call for each write, and drops in silence whatever the call did not take.
 */
export function standardOutput(): Writable {
  const stream: Writable & { fd?: number } = process.stdout;
  if (stream instanceof Socket || stream.fd === undefined) return stream;
  // Whoever writes gets the error in its callback.
  fileOutput ??= createWriteStream('', { fd: stream.fd, autoClose: false }).on('error', () => {});
  return fileOutput;
}
