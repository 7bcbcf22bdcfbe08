import { randomBytes } from 'node:crypto';
import type { TableRef } from '@rowline/core';

/** What no file name may hold on some system, what would leave the folder, and the escape mark itself. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: file names cannot hold them
const UNSAFE = /[\u0000-\u001f"*/:<>?\\|%.]/g;

/** A sink's `path`, in which `{table}` and `{part}` stand for what differs between its files. */
export class PathTemplate {
  readonly hasTable: boolean;
  readonly hasPart: boolean;
  readonly #path: string;
  /** Keeps the parts of two jobs apart, and those of one in order. */
  readonly #job = randomBytes(3).toString('hex');
  #lastPartAt = 0;

  constructor(path: string) {
    this.#path = path;
    this.hasTable = path.includes('{table}');
    this.hasPart = path.includes('{part}');
  }

  /** A name that sorts after those of the parts before it: `20270105T160211123Z-3fa9c1`. */
  nextPart(): string {
    this.#lastPartAt = Math.max(Date.now(), this.#lastPartAt + 1);
    return `${new Date(this.#lastPartAt).toISOString().replace(/[-:.]/g, '')}-${this.#job}`;
  }

  pathOf(table: TableRef | undefined, part: string): string {
    const name = [table?.schema, table?.name]
      .flatMap((text) => (text === undefined ? [] : escaped(text)))
      .join('.');
    return this.#path.replace(/\{(table|part)\}/g, (_, word) => (word === 'table' ? name : part));
  }
}

function escaped(name: string): string {
  return name.replace(UNSAFE, (char) => `%${char.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`);
}
