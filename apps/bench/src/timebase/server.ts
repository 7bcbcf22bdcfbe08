import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { setImmediate } from 'node:timers/promises';
import { messageBlock, preamble, SCHEMA, TAG } from './encode';
import { marketMessage, STREAM, SYMBOLS } from './market';

const BLOCK_MESSAGES = 2000;
const PING_MS = 5000;

export interface MarketServer {
  /** What points `timebase-replicator` at it. */
  readonly env: Readonly<Record<string, string>>;
  /** Appends one message, sends it to the live cursors, and gives its sequence number. */
  publish(): number;
  close(): Promise<void>;
}

interface Block {
  readonly first: number;
  readonly last: number;
  readonly bytes: Buffer;
}

const millisOf = (sequence: number): number => Math.floor(marketMessage(sequence).micros / 1000);
const sequences = (first: number, last: number): number[] =>
  Array.from({ length: last - first + 1 }, (_, index) => first + index);
const block = (first: number, last: number): Block => ({
  first,
  last,
  bytes: messageBlock(sequences(first, last)),
});
const items = (values: readonly string[]): string => values.map((value) => `<item>${value}</item>`).join('');

/** A TimeBase on loopback with one stream. Its messages are encoded beforehand, so serving them is cheap. */
export async function startMarketServer(count: number): Promise<MarketServer> {
  const blocks: Block[] = [];
  for (let first = 1; first <= count; first += BLOCK_MESSAGES) {
    blocks.push(block(first, Math.min(count, first + BLOCK_MESSAGES - 1)));
  }
  const newest = (): number => blocks.at(-1)?.last ?? 0;
  const cursors = new Map<number, { response: ServerResponse; isLive: boolean }>();
  let lastCursorId = 0;

  const select = async (request: string, response: ServerResponse): Promise<void> => {
    const from = Number(/<from>(.*?)</.exec(request)?.[1] ?? 0);
    const symbols = /<symbols>(.*?)<\/symbols>/.exec(request)?.[1];
    const isLive = request.includes('<live>true<');
    const isReverse = request.includes('<reverse>true<');
    const isWanted = (sequence: number): boolean =>
      millisOf(sequence) >= from &&
      (symbols?.includes(`>${SYMBOLS[marketMessage(sequence).symbol]}<`) ?? true);
    cursors.set(++lastCursorId, { response, isLive });
    response.write(preamble(lastCursorId));
    const stored = blocks.filter(({ last }) => millisOf(last) >= from);
    for (const { first, last, bytes } of isReverse ? stored.reverse() : stored) {
      if (!isReverse && !symbols && millisOf(first) >= from) {
        response.write(bytes);
        continue;
      }
      const wanted = sequences(first, last).filter(isWanted);
      response.write(messageBlock(isReverse ? wanted.reverse() : wanted));
      // A search reads only as far as it needs, and then closes its cursor.
      if (!isLive) await setImmediate();
      if (response.writableEnded) return;
    }
    if (!isLive) response.write(Buffer.of(TAG.end));
  };

  const close = (request: string): string => {
    const id = Number(/<id>(.*?)</.exec(request)?.[1]);
    cursors.get(id)?.response.end();
    cursors.delete(id);
    return '';
  };

  const streams = (): string => `<streams>${items([STREAM])}</streams>`;
  const range = (): string =>
    `<timeRange><from>${millisOf(1)}</from><to>${millisOf(newest())}</to></timeRange>`;
  const replies = new Map<string, (request: string) => string>([
    ['listStreams', streams],
    ['loadStreams', streams],
    ['listSpaces', () => `<spaces>${items([''])}</spaces>`],
    ['listEntities', () => `<identities>${items(SYMBOLS)}</identities>`],
    ['getTimeRange', () => (newest() > 0 ? range() : '')],
    ['closeRequest', close],
  ]);

  const server = createServer(async (incoming, response) => {
    const request = await text(incoming).catch(() => '');
    const root = /<(\w+) xmlns=/.exec(request)?.[1] ?? '';
    if (root === 'select') await select(request, response);
    else if (root === 'getSchema') response.end(SCHEMA);
    else response.end(`<${root}Response>${replies.get(root)?.(request)}</${root}Response>`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const sendLive = (bytes: Buffer): void => {
    for (const { response, isLive } of cursors.values()) if (isLive) response.write(bytes);
  };
  const pinger = setInterval(sendLive, PING_MS, Buffer.of(TAG.ping));

  return {
    env: {
      TIMEBASE_HOST: '127.0.0.1',
      TIMEBASE_HTTP_PORT: `${(server.address() as AddressInfo).port}`,
      TIMEBASE_STREAMS_FOR_REPLICATION: STREAM,
    },
    publish() {
      const added = block(newest() + 1, newest() + 1);
      blocks.push(added);
      sendLive(added.bytes);
      return added.last;
    },
    async close() {
      clearInterval(pinger);
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
