import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type Column, RowlineError, type TableRef } from '@rowline/core';
import type { Destination, Encoder, Output } from '@rowline/formats';
import { clearAbandonedDrafts, Draft, type DraftOptions } from './draft';
import type { PathTemplate } from './path-template';

interface FileOutput extends Output {
  /** Whether its first rows had all these columns. */
  has(columns: readonly Column[]): boolean;
  /** Opens the draft at the first call. */
  draft(): Promise<Draft>;
  discard(): Promise<void>;
}

/** The files of one sink. They appear when the job finishes or, with `{part}`, when each transaction commits. */
export class FileDestination implements Destination {
  readonly separatesTables: boolean;
  readonly separatesTransactions: boolean;
  readonly #template: PathTemplate;
  readonly #newEncoder: () => Encoder;
  readonly #options: DraftOptions;
  readonly #outputs: FileOutput[] = [];
  /** The output that takes the next rows of each table. */
  readonly #latest = new Map<string, FileOutput>();
  readonly #clearedFolders = new Set<string>();
  #isSpoiled = false;

  private constructor(template: PathTemplate, newEncoder: () => Encoder, options: DraftOptions) {
    this.separatesTables = template.hasTable;
    this.separatesTransactions = template.hasPart;
    this.#template = template;
    this.#newEncoder = newEncoder;
    this.#options = options;
  }

  static async open(
    template: PathTemplate,
    newEncoder: () => Encoder,
    options: DraftOptions,
  ): Promise<FileDestination> {
    const destination = new FileDestination(template, newEncoder, options);
    // A single file is refused before anything is read, and is made even if no row comes.
    if (!template.hasTable && !template.hasPart) await destination.outputFor(undefined, []).draft();
    return destination;
  }

  outputFor(table: TableRef | undefined, columns: readonly Column[]): FileOutput {
    this.#refuseIfSpoiled();
    if (this.separatesTables && !table) {
      throw new RowlineError('config', 'BAD_OPTIONS', 'path has {table}, and these rows name no table', {
        option: 'path',
      });
    }
    const key = this.#template.pathOf(table, '');
    const latest = this.#latest.get(key);
    // A stream must get past a change with new columns, so that starts the next part.
    const startsPart = this.separatesTransactions && latest?.encoder.fixesColumns && !latest.has(columns);
    if (latest && !startsPart) return latest;
    const output = this.#newOutput(this.#template.pathOf(table, this.#template.nextPart()), columns);
    this.#latest.set(key, output);
    this.#outputs.push(output);
    return output;
  }

  async commit(): Promise<void> {
    this.#refuseIfSpoiled();
    if (this.separatesTransactions) await this.finish();
  }

  async rollback(hasWritten: boolean): Promise<void> {
    if (this.separatesTransactions) await this.close().catch(() => {});
    else this.#isSpoiled ||= hasWritten;
  }

  /** No file appears until all of them are on disk. */
  async finish(): Promise<void> {
    this.#refuseIfSpoiled();
    const drafts: Draft[] = [];
    for (const output of this.#outputs) {
      const draft = await output.draft();
      await draft.write(output.encoder.ending());
      await draft.complete();
      drafts.push(draft);
    }
    for (const draft of drafts) await draft.publish();
    this.#outputs.length = 0;
    this.#latest.clear();
  }

  async close(): Promise<void> {
    const outputs = this.#outputs.splice(0);
    this.#latest.clear();
    await Promise.all(outputs.map((output) => output.discard()));
  }

  #newOutput(path: string, first: readonly Column[]): FileOutput {
    const isFirst = (column: Column): boolean => first.some((other) => isDeepStrictEqual(column, other));
    let opening: Promise<Draft> | undefined;
    const draft = (): Promise<Draft> => (opening ??= this.#openDraft(path));
    return {
      encoder: this.#newEncoder(),
      has: (columns) => columns === first || columns.every(isFirst),
      draft,
      write: async (bytes) => (await draft()).write(bytes),
      discard: async () => (await opening?.catch(() => undefined))?.discard(),
    };
  }

  async #openDraft(path: string): Promise<Draft> {
    const folder = dirname(path);
    if (!this.#clearedFolders.has(folder)) await clearAbandonedDrafts(folder);
    this.#clearedFolders.add(folder);
    return Draft.open(path, this.#options);
  }

  /** Trying that transaction again would put its first rows in the file twice. */
  #refuseIfSpoiled(): void {
    if (!this.#isSpoiled) return;
    throw new RowlineError(
      'fatal',
      'READ_CUT',
      'a transaction failed after part of it was written; run the export again',
    );
  }
}
