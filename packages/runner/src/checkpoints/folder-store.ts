import { createHash, randomUUID } from 'node:crypto';
import { open, readdir, readFile, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import {
  type CheckpointChange,
  type CheckpointKey,
  messageOf,
  RowlineError,
  type SinkSession,
  type SinkTransaction,
  type StoredCheckpoint,
} from '@rowline/core';
import { fingerprint, makeFolder, OWNER_ONLY, syncFolder, unlessMissing } from '@rowline/core/internal';
import { checkpointMoved, parsedOrUndefined, stateOf } from './format';
import { type PageRef, refsOf } from './pages';
import type { CheckpointedTransaction, CheckpointStore, RouteKey } from './store';

/** No fault of the options, since the same job works once there is room. */
const DISK_FULL = ['ENOSPC', 'EDQUOT', 'EFBIG'];

/** A page that no checkpoint names stays this long, as another copy of the job may be about to name it. */
const STRAY_PAGE_MS = 60_000;

/**
 * Checkpoints as files, each saved after its rows: a crash between the two sends the rows again. A page is a file
 * named for its content, so it can be written before its checkpoint and harms none that is there.
 */
export class FolderStore implements CheckpointStore {
  readonly #folder: string;
  readonly #session: SinkSession;
  #sweptAt = 0;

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

  pages(key: CheckpointKey, refs: readonly PageRef[]): Promise<string[]> {
    return this.#guarded('config', async () => {
      const read = ([, name]: PageRef) =>
        unlessMissing(readFile(join(this.#pagesFolder(key), name), 'base64'));
      return (await Promise.all(refs.map(read))).filter((page) => page !== undefined);
    });
  }

  async begin(): Promise<CheckpointedTransaction> {
    const inner = await this.#session.begin();
    let replaced: StoredCheckpoint | undefined;
    let latest: CheckpointChange | undefined;
    const save = async (checkpoint: CheckpointChange): Promise<void> => {
      const stored = latest ?? (await this.#guarded('fatal', () => this.#read(checkpoint.key)));
      if (stored?.revision !== checkpoint.replaces) throw checkpointMoved();
      replaced ??= stored;
      latest = { ...checkpoint, pages: [...(latest?.pages ?? []), ...(checkpoint.pages ?? [])] };
    };
    const transaction: SinkTransaction = {
      state: inner.state,
      apply: (batches) => inner.apply(batches),
      rollback: () => inner.rollback(),
      commit: async () => {
        await inner.commit();
        const saved = latest;
        if (saved) await this.#guarded('fatal', () => this.#write(saved, replaced));
      },
    };
    return { transaction, save };
  }

  delete(key: CheckpointKey): Promise<void> {
    return this.#guarded('fatal', async () => {
      await rm(this.placeOf(key), { force: true });
      await rm(this.#pagesFolder(key), { force: true, recursive: true });
    });
  }

  #pagesFolder(key: CheckpointKey): string {
    return this.placeOf(key).replace(/json$/, 'pages');
  }

  async #write(checkpoint: CheckpointChange, replaced: StoredCheckpoint | undefined): Promise<void> {
    const { key, revision, state, pages = [] } = checkpoint;
    for (const { base64 } of pages.filter(({ base64 }) => base64 !== '')) {
      const page = Buffer.from(base64, 'base64');
      await this.#replace(join(this.#pagesFolder(key), fingerprint(page)), page);
    }
    await this.#replace(
      this.placeOf(key),
      `${JSON.stringify({ key, revision, state: JSON.parse(state) })}\n`,
    );
    if (pages.length > 0 && Date.now() - this.#sweptAt > STRAY_PAGE_MS)
      await this.#sweep(key, replaced ? [checkpoint, replaced] : [checkpoint]);
  }

  async #sweep(key: CheckpointKey, checkpoints: readonly StoredCheckpoint[]): Promise<void> {
    this.#sweptAt = Date.now();
    const named = new Set(
      checkpoints.flatMap((kept) => refsOf(stateOf(kept).position).map(([, name]) => name)),
    );
    for (const name of (await unlessMissing(readdir(this.#pagesFolder(key)))) ?? []) {
      const path = join(this.#pagesFolder(key), name);
      const file = named.has(name) ? undefined : await unlessMissing(stat(path));
      if (file && Date.now() - file.mtimeMs > STRAY_PAGE_MS) await rm(path, { force: true });
    }
  }

  /** A damaged file still gives a checkpoint, so that it is refused and can be reset. */
  async #read(key: CheckpointKey): Promise<StoredCheckpoint | undefined> {
    const text = await unlessMissing(readFile(this.placeOf(key), 'utf8'));
    if (text === undefined) return undefined;
    const file = parsedOrUndefined(text) as { revision?: string; state?: unknown } | undefined;
    return { key, revision: file?.revision ?? '', state: JSON.stringify(file?.state ?? null) };
  }

  async #replace(path: string, content: string | Uint8Array): Promise<void> {
    await makeFolder(dirname(path));
    const draft = `${path}.${randomUUID()}.tmp`;
    const file = await open(draft, 'w', OWNER_ONLY);
    try {
      await file.writeFile(content);
      await file.sync();
    } catch (error) {
      await rm(draft, { force: true });
      throw error;
    } finally {
      await file.close();
    }
    await rename(draft, path);
    await syncFolder(dirname(path));
  }

  #guarded<Result>(kind: 'config' | 'fatal', task: () => Promise<Result>): Promise<Result> {
    return task().catch((cause: unknown) => {
      const message = `cannot keep checkpoints in ${this.#folder}: ${messageOf(cause)}. Name a folder that can be written with --state-dir`;
      const isFull = DISK_FULL.includes((cause as NodeJS.ErrnoException).code ?? '');
      throw new RowlineError(isFull ? 'fatal' : kind, 'STATE_FOLDER', message, { option: 'stateDir', cause });
    });
  }
}

/** Names are the user's text, so only a digest of them is fit for a file name. */
function prefixOf({ job, source, sink }: RouteKey): string {
  const digest = createHash('sha256').update(JSON.stringify([job, source, sink]));
  return `${digest.digest('hex').slice(0, 32)}-`;
}
