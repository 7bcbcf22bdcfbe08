import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Server, type Socket } from 'node:net';
import { Writable } from 'node:stream';

/** A TCP proxy on loopback that misbehaves on request. */
export interface TestProxy {
  host: string;
  port: number;
  /** How many connections it has accepted. */
  readonly connections: number;
  /** How many bytes it has passed on from the server. */
  readonly bytesFromServer: number;
  /** Breaks every open connection. New ones are still accepted. */
  cut(): void;
  /**
   * Lets the next COMMIT (after `skip` others) reach the server, then drops the reply and the connection.
   * Resolves once it has. It reads the traffic, so TLS must be off.
   */
  cutAfterCommit(options?: { skip?: number; pattern?: RegExp }): Promise<void>;
  /** Passes nothing on, not even a close, over open and new connections, until `resume`. */
  silence(): void;
  resume(): void;
  /** Adds latency to each direction. */
  delay(milliseconds: number): void;
  /** Limits each direction of each connection. `Infinity` lifts the limit. */
  throttle(bytesPerSecond: number): void;
  close(): Promise<void>;
}

interface Trap {
  skip: number;
  pattern: RegExp;
  sprung(): void;
}

const COPY_DONE = Buffer.from([0x63, 0, 0, 0, 4]);

/** How much one direction holds in transit before it pushes back on the sender. */
const windowBytes = 4 << 20;

/** Listens on a free port and gives its number. */
export async function listen(server: Server, host: string): Promise<number> {
  await once(server.listen(0, host), 'listening');
  return (server.address() as AddressInfo).port;
}

/**
 * `host` may be another loopback address, such as `127.0.0.2`, which no test certificate names.
 *
 * @example
 * ```ts
 * import { createTestDatabase, startProxy } from '@rowline/testkit/servers';
 *
 * const db = await createTestDatabase('postgres');
 * const proxy = await startProxy(db);
 * const jdbcUrl = db.jdbcUrlVia(proxy);
 * proxy.cut();
 * ```
 */
export async function startProxy(
  target: { host: string; port: number },
  { host = '127.0.0.1' }: { host?: string } = {},
): Promise<TestProxy> {
  const sockets = new Set<Socket>();
  const counts = { connections: 0, bytesFromServer: 0 };
  let delayMs = 0;
  let bytesPerSecond = Number.POSITIVE_INFINITY;
  let trap: Trap | undefined;
  let held: (() => void)[] | undefined;

  /** Carries one direction. `admit` sees each chunk just before delivery, and may stop it. */
  function forward(from: Socket, to: Socket, admit: (chunk: Buffer) => boolean): void {
    let lineFreeAt = 0;
    const line = new Writable({
      objectMode: true,
      write({ chunk, due }: { chunk?: Buffer; due: number }, _encoding, done) {
        const deliver = (): void => {
          if (held) held.push(deliver);
          else if (!chunk) to.end(() => to.destroy());
          else if (!to.destroyed && admit(chunk)) to.write(chunk, () => done());
          else done();
        };
        const wait = due - performance.now();
        if (wait > 0) setTimeout(deliver, wait).unref();
        else deliver();
      },
    });
    let inTransit = 0;
    from.on('data', (chunk: Buffer) => {
      lineFreeAt = Math.max(lineFreeAt, performance.now()) + (chunk.length / bytesPerSecond) * 1000;
      inTransit += chunk.length;
      if (inTransit > windowBytes) from.pause();
      line.write({ chunk, due: lineFreeAt + delayMs }, () => {
        inTransit -= chunk.length;
        if (inTransit <= windowBytes) from.resume();
      });
    });
    from.on('error', () => {});
    from.on('close', () => {
      sockets.delete(from);
      line.write({ due: 0 });
    });
    sockets.add(from);
  }

  const server = createServer({ noDelay: true }, (client) => {
    counts.connections++;
    const upstream = connect({ host: target.host, port: target.port, noDelay: true });
    let armed: Trap | undefined;
    let caught: Trap | undefined;
    let awaitsData = false;
    forward(client, upstream, (chunk) => {
      // Without its zero bytes, the UTF-16 of SQL Server's protocol reads as ASCII too.
      if (trap?.pattern.test(chunk.toString('latin1').replaceAll('\0', '')) && trap.skip-- === 0) {
        armed = trap;
        trap = undefined;
        // A COMMIT behind a COPY, in the same message, runs only once the data has ended.
        awaitsData = chunk.includes('FROM STDIN');
      } else if (chunk.subarray(-COPY_DONE.length).equals(COPY_DONE)) awaitsData = false;
      if (!awaitsData) caught = armed;
      return true;
    });
    forward(upstream, client, (chunk) => {
      if (!caught) {
        counts.bytesFromServer += chunk.length;
        return true;
      }
      client.destroy();
      upstream.destroy();
      caught.sprung();
      return false;
    });
  });

  function cut(): void {
    for (const socket of sockets) socket.destroy();
  }

  return {
    host,
    port: await listen(server, host),
    get connections() {
      return counts.connections;
    },
    get bytesFromServer() {
      return counts.bytesFromServer;
    },
    cut,
    cutAfterCommit: ({ skip = 0, pattern = /(?<!ON |AUTO|_)COMMIT(?![A-Z_])/i } = {}) =>
      new Promise((sprung) => {
        trap = { skip, pattern, sprung };
      }),
    silence() {
      held ??= [];
    },
    resume() {
      const waiting = held ?? [];
      held = undefined;
      for (const deliver of waiting) deliver();
    },
    delay(milliseconds) {
      delayMs = milliseconds;
    },
    throttle(limit) {
      bytesPerSecond = limit;
    },
    async close() {
      cut();
      if (server.listening) await once(server.close(), 'close');
    },
  };
}
