import { createHash, randomUUID } from 'node:crypto';
import { open, readdir, readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import {
  type CheckpointChange,
  type CheckpointKey,
  messageOf,
  RowlineError,
  type SinkSession,
  type SinkTransaction,
  type StoredCheckpoint,
} from '@rowline/core';
import { makeFolder, OWNER_ONLY, syncFolder, unlessMissing } from '../files';
import { checkpointMoved, parsedOrUndefined } from './format';
import type { CheckpointedTransaction, CheckpointStore, RouteKey } from './store';

/** Checkpoints as files, each saved after its rows: a crash between the two sends the rows again. */
export class FolderStore implements CheckpointStore {
  readonly #folder: string;
  readonly #session: SinkSession;

  constructor(stateDir: string, session: SinkSession) {
    this.#folder = join(stateDir, 'checkpoints');
    this.#session = session;
  }

  /** Fails now if a checkpoint could not be saved later. */
  async probe(): Promise<void> {
    const path = join(this.#folder, `${randomUUID()}.probe`);
    await this.#guarded('config', async () => {
      await this.#replace(path, '\n');
      await rm(path);
    });
  }

  placeOf(key: CheckpointKey): string {
    return join(this.#folder, `${prefixOf(key)}${encodeURIComponent(key.part)}.json`);
  }

  list(route: RouteKey): Promise<StoredCheckpoint[]> {
    const prefix = prefixOf(route);
    return this.#guarded('config', async () => {
      const parts = ((await unlessMissing(readdir(this.#folder))) ?? [])
        .filter((name) => name.startsWith(prefix) && name.endsWith('.json'))
        .map((name) => decodeURIComponent(name.slice(prefix.length, -'.json'.length)));
      const found = await Promise.all(parts.map((part) => this.#read({ ...route, part })));
      return found.filter((checkpoint) => checkpoint !== undefined);
    });
  }

  async begin(): Promise<CheckpointedTransaction> {
    const inner = await this.#session.begin();
    let latest: CheckpointChange | undefined;
    const save = async (checkpoint: CheckpointChange): Promise<void> => {
      const stored = latest ?? (await this.#guarded('fatal', () => this.#read(checkpoint.key)));
      if (stored?.revision !== checkpoint.replaces) throw checkpointMoved();
      latest = checkpoint;
    };
    const transaction: SinkTransaction = {
      state: inner.state,
      apply: (batches) => inner.apply(batches),
      rollback: () => inner.rollback(),
      commit: async () => {
        await inner.commit();
        if (latest) await this.#write(latest);
      },
    };
    return { transaction, save };
  }

  delete(key: CheckpointKey): Promise<void> {
    return this.#guarded('fatal', () => rm(this.placeOf(key), { force: true }));
  }

  #write({ key, revision, state }: StoredCheckpoint): Promise<void> {
    const text = `${JSON.stringify({ key, revision, state: JSON.parse(state) })}\n`;
    return this.#guarded('fatal', () => this.#replace(this.placeOf(key), text));
  }

  /** A damaged file still gives a checkpoint, so that it is refused and can be reset. */
  async #read(key: CheckpointKey): Promise<StoredCheckpoint | undefined> {
    const text = await unlessMissing(readFile(this.placeOf(key), 'utf8'));
    if (text === undefined) return undefined;
    const file = parsedOrUndefined(text) as { revision?: string; state?: unknown } | undefined;
    return { key, revision: file?.revision ?? '', state: JSON.stringify(file?.state ?? null) };
  }

  async #replace(path: string, text: string): Promise<void> {
    await makeFolder(this.#folder);
    const draft = `${path}.${randomUUID()}.tmp`;
    const file = await open(draft, 'w', OWNER_ONLY);
    try {
      await file.writeFile(text);
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(draft, path);
    await syncFolder(this.#folder);
  }

  #guarded<Result>(kind: 'config' | 'fatal', task: () => Promise<Result>): Promise<Result> {
    return task().catch((cause: unknown) => {
      const message = `cannot keep checkpoints in ${this.#folder}: ${messageOf(cause)}. Name a folder that can be written with --state-dir`;
      throw new RowlineError(kind, 'STATE_FOLDER', message, { option: 'stateDir', cause });
    });
  }
}

/** Names are the user's text, so only a digest of them is fit for a file name. */
function prefixOf({ job, source, sink }: RouteKey): string {
  const digest = createHash('sha256').update(JSON.stringify([job, source, sink]));
  return `${digest.digest('hex').slice(0, 32)}-`;
}
