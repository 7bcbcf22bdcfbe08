import { isRowlineError, quoted, RowlineError } from '@rowline/core';
import { didYouMean } from '@rowline/core/internal';
import { decodeMessage, type Message } from '../decode/message';
import { parseSchema } from '../schema/parse';
import type { Schema } from '../schema/types';
import { Cursor, type CursorOptions } from './cursor';
import { type ConnectionOptions, Transport } from './transport';
import { child, children, type Element, integerText, parseXml, type Request, text, texts } from './xml';

export interface StreamInfo {
  /** What requests address it by. */
  readonly key: string;
  /** Its display name, which is usually its key. */
  readonly name: string;
  /** A stream that is not durable stores nothing, so only a live cursor sees its messages. */
  readonly durable: boolean;
}

/** Milliseconds since 1970, both inclusive. */
export interface TimeRange {
  readonly from: number;
  readonly to: number;
}

/**
 * Reads a TimeBase server through its HTTP interface. Making one connects to nothing.
 *
 * @example
 * ```ts
 * import { TimebaseClient } from '@rowline/timebase';
 *
 * const client = new TimebaseClient({ url: 'http://localhost:8011' });
 * for await (const { symbol, fields } of client.messages('trades')) console.log(symbol, fields);
 * await client.close();
 * ```
 */
export class TimebaseClient {
  readonly #transport: Transport;
  /** Readers ask for the schema again and again, and it seldom differs. */
  readonly #schemas = new Map<string, { xml: string; schema: Schema }>();
  /** TimeBase 6.0 has no requests for spaces, and shows a stream as one. */
  #knowsSpaces = true;

  constructor(options: ConnectionOptions) {
    this.#transport = new Transport(options);
  }

  /** Milliseconds since 1970. */
  async serverTime(signal?: AbortSignal): Promise<number> {
    return Number(integerText(await this.#call('getServerTime', {}, signal), 'time'));
  }

  /** The keys of the streams that the user may read. */
  async listStreams(signal?: AbortSignal): Promise<string[]> {
    return texts(child(await this.#call('listStreams', {}, signal), 'streams'), 'item');
  }

  async describeStreams(signal?: AbortSignal): Promise<StreamInfo[]> {
    const reply = await this.#call('loadStreams', {}, signal);
    const options = children(child(reply, 'options'), 'item');
    return texts(child(reply, 'streams'), 'item').map((key, index) => ({
      key,
      name: text(options[index], 'name') || key,
      durable: (text(options[index], 'scope') ?? 'DURABLE') === 'DURABLE',
    }));
  }

  /** The same object for as long as the schema stays the same. */
  async schema(stream: string, signal?: AbortSignal): Promise<Schema> {
    const xml = await this.#naming(stream, this.#transport.text('getSchema', { stream }, signal), signal);
    const known = this.#schemas.get(stream);
    if (known?.xml === xml) return known.schema;
    const parsed = parseSchema(await parseXml(xml, 'classSet'));
    const schema = known?.schema.fingerprint === parsed.fingerprint ? known.schema : parsed;
    this.#schemas.set(stream, { xml, schema });
    return schema;
  }

  /** The spaces of a stream, which are stored apart from each other. The default space is `''`. */
  async listSpaces(stream: string, signal?: AbortSignal): Promise<string[]> {
    if (!this.#knowsSpaces) return [''];
    try {
      const reply = await this.#naming(stream, this.#call('listSpaces', { stream }, signal), signal);
      const spaces = texts(child(reply, 'spaces'), 'item');
      // A transient stream lists none.
      return spaces.length > 0 ? spaces : [''];
    } catch (error) {
      if (!isRowlineError(error) || error.code !== 'UNKNOWN_REQUEST') throw error;
      this.#knowsSpaces = false;
      return [''];
    }
  }

  /** The symbols of all spaces of a stream. */
  async listSymbols(stream: string, signal?: AbortSignal): Promise<string[]> {
    const reply = await this.#naming(stream, this.#call('listEntities', { stream }, signal), signal);
    return texts(child(reply, 'identities'), 'item');
  }

  /** `undefined` if the stream holds no messages. */
  timeRange(stream: string, signal?: AbortSignal): Promise<TimeRange | undefined> {
    return this.#range(stream, 'getTimeRange', {}, signal);
  }

  spaceTimeRange(stream: string, space: string, signal?: AbortSignal): Promise<TimeRange | undefined> {
    return this.#range(stream, 'getSpaceTimeRange', { space }, signal);
  }

  /** Over all spaces. */
  symbolTimeRange(stream: string, symbol: string, signal?: AbortSignal): Promise<TimeRange | undefined> {
    return this.#range(stream, 'getTimeRange', { identities: symbol }, signal);
  }

  /** A cursor of undecoded messages. */
  openCursor(stream: string, options: CursorOptions = {}): Promise<Cursor> {
    return this.#naming(stream, Cursor.open(this.#transport, stream, options), options.signal);
  }

  /**
   * The messages of one cursor. The server announces no change of schema, so it is fetched again before
   * messages are handed over and while none come; a change is an error with the code `SCHEMA_CHANGED`.
   */
  async *messages(stream: string, options: CursorOptions = {}): AsyncGenerator<Message> {
    const schema = await this.schema(stream, options.signal);
    const cursor = await this.openCursor(stream, options);
    try {
      for (let frames = await cursor.read(1000); frames; frames = await cursor.read(1000)) {
        if ((await this.schema(stream, options.signal)) !== schema) {
          throw new RowlineError('transient', 'SCHEMA_CHANGED', `the schema of ${quoted(stream)} changed`);
        }
        for (const frame of frames) yield decodeMessage(schema, frame);
      }
    } finally {
      await cursor.close();
    }
  }

  /** Drops its connections. A later call makes new ones. */
  close(): Promise<void> {
    return this.#transport.close();
  }

  async #call(root: string, request: Request, signal?: AbortSignal): Promise<Element> {
    return parseXml(await this.#transport.text(root, request, signal), `${root}Response`);
  }

  async #range(
    stream: string,
    root: string,
    request: Request,
    signal?: AbortSignal,
  ): Promise<TimeRange | undefined> {
    const xml = await this.#naming(
      stream,
      this.#transport.text(root, { stream, ...request }, signal),
      signal,
    );
    const range = child(await parseXml(xml, 'getTimeRangeResponse'), 'timeRange');
    if (!range) return undefined;
    const from = Number(integerText(range, 'from'));
    const to = Number(integerText(range, 'to'));
    // A storage file with no messages starts at the greatest time there is, and ends at the least.
    return from <= to ? { from, to } : undefined;
  }

  /** Puts the stream, and the one that may have been meant, in the error for an unknown stream. */
  async #naming<Result>(stream: string, call: Promise<Result>, signal?: AbortSignal): Promise<Result> {
    try {
      return await call;
    } catch (error) {
      if (!isRowlineError(error) || error.code !== 'UNKNOWN_STREAM') throw error;
      const hint = didYouMean(stream, await this.listStreams(signal).catch(() => []));
      const message = `${error.message}: ${quoted(stream)}${hint}`;
      throw new RowlineError('config', error.code, message, { option: 'stream' });
    }
  }
}
