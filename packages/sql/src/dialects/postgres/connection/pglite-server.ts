import { mkdir } from 'node:fs/promises';
import { Duplex } from 'node:stream';
import type { PGlite } from '@electric-sql/pglite';
import { missingDriver } from '../../../driver';
import { withoutAlarms } from './internals';

const message = (tag: string, body: string): Buffer =>
  Buffer.from(`${tag}\0\0\0${String.fromCharCode(body.length + 4)}${body}`, 'latin1');
const WELCOME = Buffer.concat([message('R', '\0\0\0\0'), message('Z', 'I')]);
const IDLE = message('Z', 'I');
const ROLLBACK = message('Q', 'ROLLBACK\0');

const servers = new Map<string, Promise<EmbeddedServer>>();

/** Lets several pg clients share PGlite's one session, a transaction at a time, as a pooler would. */
export class EmbeddedServer {
  readonly #database: PGlite;
  #lastTurn: Promise<void> = Promise.resolve();

  private constructor(database: PGlite) {
    this.#database = database;
  }

  /** A database stays open for the life of the process, so that one in memory outlives its connections. */
  static async connect(folder: string): Promise<Duplex> {
    const server = servers.get(folder) ?? EmbeddedServer.#start(folder);
    servers.set(folder, server);
    return (await server).#socket();
  }

  static async #start(folder: string): Promise<EmbeddedServer> {
    const { PGlite } = await import('@electric-sql/pglite').catch(missingDriver('@electric-sql/pglite'));
    if (folder) await mkdir(folder, { recursive: true });
    const { extension, check } = withoutAlarms();
    const database = await PGlite.create({
      dataDir: folder || undefined,
      extensions: { withoutAlarms: extension },
    });
    check();
    return new EmbeddedServer(database);
  }

  /** Resolves when the session is free, to the function that frees it again. */
  #takeTurn(): Promise<() => void> {
    const previous = this.#lastTurn;
    return new Promise((granted) => {
      this.#lastTurn = new Promise((release) => previous.then(() => granted(release)));
    });
  }

  #socket(): Duplex {
    let release: (() => void) | undefined;
    let work = Promise.resolve();
    let pending: Buffer[] = [];
    let greeted = false;
    const run = async (request: Buffer): Promise<Buffer> => {
      release ??= await this.#takeTurn();
      const reply = Buffer.from(await this.#database.execProtocolRaw(request));
      if (reply.subarray(-IDLE.length).equals(IDLE)) {
        release();
        release = undefined;
      }
      return reply;
    };
    const socket: Duplex = new Duplex({
      read: () => {},
      // pg writes one whole message at a time. A query, or the Sync after a statement, asks for a reply.
      write: (bytes: Buffer, _encoding, done) => {
        const tag = String.fromCharCode(bytes[0] as number);
        if (!greeted) socket.push(WELCOME);
        else if (tag === 'X') socket.push(null);
        else pending.push(bytes);
        if (greeted && (tag === 'Q' || tag === 'S')) {
          const request = Buffer.concat(pending);
          pending = [];
          work = work
            .then(async () => void socket.push(await run(request)))
            .catch((error) => void socket.destroy(error));
        }
        greeted = true;
        done();
      },
      destroy: (error, done) => {
        work
          .then(() => release && run(ROLLBACK))
          .catch(() => release?.())
          .then(() => done(error));
      },
    });
    const noSetting = (): void => {};
    return Object.assign(socket, {
      setNoDelay: noSetting,
      connect: () => process.nextTick(() => socket.emit('connect')),
    });
  }
}
