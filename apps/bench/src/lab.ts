import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createTestDatabase, type TestDatabase } from '@rowline/testkit/servers';
import type { Family } from './datasets';
import { program } from './paths';

export type Kind = Family | 'timescale';

export const familyOf = (kind: Kind): Family => (kind === 'mariadb' ? kind : 'postgres');

/** What a proxy does to each direction of each connection. */
export interface Link {
  readonly delayMs?: number;
  readonly bytesPerSecond?: number;
}

/** What the workloads share: databases, proxies and files, each made on first use and removed at the end. */
export class Lab {
  /** While set, Rowline's processes write CPU profiles into this folder. */
  profileFolder: string | undefined;
  readonly #folder = mkdtempSync(join(tmpdir(), 'rowline-bench-'));
  readonly #made = new Map<string, Promise<unknown>>();
  readonly #cleanups: (() => unknown)[] = [];
  #names = 0;

  once<T>(key: string, make: () => Promise<T>): Promise<T> {
    if (!this.#made.has(key)) this.#made.set(key, make());
    return this.#made.get(key) as Promise<T>;
  }

  atEnd(cleanup: () => unknown): void {
    this.#cleanups.unshift(cleanup);
  }

  newName(stem: string): string {
    return `${stem}_${++this.#names}`;
  }

  newPath(stem: string): string {
    return join(this.#folder, this.newName(stem));
  }

  database(kind: Kind): Promise<TestDatabase> {
    return this.once(kind, async () => {
      const database = await createTestDatabase(kind);
      this.atEnd(() => database.drop());
      return database;
    });
  }

  /** The JDBC URL of a database, without TLS, and through a proxy of its own process if a link is given. */
  async url(kind: Kind, link?: Link): Promise<string> {
    const database = await this.database(kind);
    const url = link ? database.jdbcUrlVia(await this.#proxy(database, link)) : database.jdbcUrl;
    return `${url}?${kind === 'mariadb' ? 'useSsl=false' : 'sslmode=disable'}`;
  }

  async close(): Promise<void> {
    for (const cleanup of this.#cleanups) await cleanup();
    rmSync(this.#folder, { recursive: true, force: true });
  }

  #proxy({ host, port }: TestDatabase, link: Link): Promise<{ host: string; port: number }> {
    const settings = JSON.stringify({ host, port, ...link });
    return this.once(settings, async () => {
      const child = fork(program('proxy'), [settings]);
      this.atEnd(() => child.kill());
      const [address] = await once(child, 'message', { signal: AbortSignal.timeout(30_000) });
      return address;
    });
  }
}
