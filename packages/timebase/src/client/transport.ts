import type { Agent, ClientRequest, IncomingMessage } from 'node:http';
import { isRowlineError, messageOf, quoted, RowlineError } from '@rowline/core';
import { connectionLost, corrupt } from '../errors';
import { type Request, requestXml } from './xml';

const LONGEST_REPLY = 256 * 1024 * 1024;
const DEFAULT_TIMEOUT_MS = 30_000;

export interface ConnectionOptions {
  /** The server's HTTP port, such as `http://localhost:8011`; `https:` for TLS. */
  readonly url: string;
  readonly credentials?: { readonly username: string; readonly password?: string };
  /** A PEM file of certificates to trust in place of Node's own. */
  readonly caFile?: string;
  /** Tried if the port of `url` hangs up on the first request, as the data port of TimeBase 6.2 does. */
  readonly fallbackPort?: number;
  /** How long the server may stay silent; 30 seconds unless given. */
  readonly timeoutMs?: number;
}

/** Why a URL cannot be used, without repeating it: it may hold a password. */
export function urlProblem(text: string): string | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    return 'must start with http:// or https://, as in http://localhost:8011';
  }
  return url.username || url.password ? 'must not hold credentials; give them separately' : undefined;
}

/** Posts requests to one server, and turns its refusals into errors. */
export class Transport {
  readonly timeoutMs: number;
  readonly #options: ConnectionOptions;
  #url: URL;
  #hasAnswered = false;
  #http: Promise<{ agent: Agent; request: typeof import('node:http').request }> | undefined;

  constructor(options: ConnectionOptions) {
    const problem = urlProblem(options.url);
    if (problem) throw new RowlineError('config', 'BAD_URL', `url ${problem}`, { option: 'url' });
    this.#options = options;
    this.timeoutMs = options.timeoutMs ?? DEFAULT_TIMEOUT_MS;
    this.#url = new URL(options.url);
    this.#url.pathname = this.#url.pathname.replace(/\/?$/, '/tb/xml');
  }

  get address(): string {
    return this.#url.host;
  }

  async text(root: string, request: Request, signal?: AbortSignal): Promise<string> {
    return this.#readText(await this.open(root, request, signal), signal);
  }

  /** A successful reply with its body unread. The signal covers only the wait for its headers. */
  async open(root: string, request: Request, signal?: AbortSignal): Promise<IncomingMessage> {
    const response = await this.#postToEitherPort(requestXml(root, request), signal);
    this.#hasAnswered = true;
    if (response.statusCode === 200) return response;
    throw this.#refusal(response.statusCode ?? 0, await this.#readText(response, signal));
  }

  async close(): Promise<void> {
    const http = await this.#http?.catch(() => undefined);
    this.#http = undefined;
    http?.agent.destroy();
  }

  async #postToEitherPort(body: string, signal?: AbortSignal): Promise<IncomingMessage> {
    const { fallbackPort } = this.#options;
    try {
      return await this.#post(this.#url, body, signal);
    } catch (error) {
      if (this.#hasAnswered || (error as NodeJS.ErrnoException).code !== 'ECONNRESET') {
        throw this.#failure(error, signal);
      }
      if (fallbackPort !== undefined) {
        const url = Object.assign(new URL(this.#url), { port: `${fallbackPort}` });
        const response = await this.#post(url, body, signal).catch(() => signal?.throwIfAborted());
        if (response) {
          this.#url = url;
          return response;
        }
      }
      throw connectionLost(
        this.address,
        'it hung up without answering; TimeBase 6.2 serves HTTP on a port of its own, 8021 by default',
      );
    }
  }

  async #post(url: URL, body: string, signal?: AbortSignal): Promise<IncomingMessage> {
    this.#http ??= this.#load();
    const { agent, request: send } = await this.#http;
    signal?.throwIfAborted();
    const { credentials } = this.#options;
    const request = send(url, {
      method: 'POST',
      agent,
      auth: credentials && `${credentials.username}:${credentials.password ?? ''}`,
      headers: { 'Content-Type': 'text/xml; charset=UTF-8', 'Content-Length': Buffer.byteLength(body) },
    });
    try {
      return await this.#withTimeout(request, signal, () => {
        return new Promise((resolve, reject) =>
          request.on('response', resolve).on('error', reject).end(body),
        );
      });
    } catch (error) {
      // The server may close an idle connection just as it is reused. Every request is safe to repeat.
      if (!request.reusedSocket || (error as NodeJS.ErrnoException).code !== 'ECONNRESET') throw error;
      return this.#post(url, body, signal);
    }
  }

  async #load(): Promise<{ agent: Agent; request: typeof import('node:http').request }> {
    const { caFile } = this.#options;
    const { Agent, request } = await (this.#url.protocol === 'https:'
      ? import('node:https')
      : import('node:http'));
    const { readFile } = await import('node:fs/promises');
    const ca = await (caFile === undefined ? undefined : readFile(caFile))?.catch((error: unknown) => {
      throw new RowlineError('config', 'BAD_CA_FILE', `cannot read the CA file: ${messageOf(error)}`, {
        option: 'caFile',
      });
    });
    return { agent: new Agent({ keepAlive: true, ca }), request };
  }

  async #readText(response: IncomingMessage, signal?: AbortSignal): Promise<string> {
    try {
      return await this.#withTimeout(response, signal, async (timer) => {
        let text = '';
        for await (const piece of response.setEncoding('utf8')) {
          text += piece;
          timer.refresh();
          if (text.length > LONGEST_REPLY) throw corrupt('it is longer than 256 MiB');
        }
        return text;
      });
    } catch (error) {
      throw this.#failure(error, signal);
    }
  }

  /** Destroys `stream` if the signal aborts or the timer runs out while `work` is in hand. */
  async #withTimeout<Result>(
    stream: ClientRequest | IncomingMessage,
    signal: AbortSignal | undefined,
    work: (timer: NodeJS.Timeout) => Promise<Result>,
  ): Promise<Result> {
    const stop = (): unknown => stream.destroy(new Error(`no answer within ${this.timeoutMs} ms`));
    const timer = setTimeout(stop, this.timeoutMs);
    signal?.addEventListener('abort', stop);
    try {
      return await work(timer);
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', stop);
    }
  }

  #failure(error: unknown, signal?: AbortSignal): unknown {
    if (signal?.aborted) return signal.reason;
    if (isRowlineError(error)) return error;
    if (/CERT|SIGNATURE|^ERR_SSL|^EPROTO$/.test((error as NodeJS.ErrnoException).code ?? '')) {
      const message = `TimeBase at ${this.address}: TLS failed: ${messageOf(error)}`;
      return new RowlineError('config', 'TLS_FAILED', message);
    }
    return connectionLost(this.address, messageOf(error));
  }

  /** Refusals are HTML pages, and only their text tells one status 500 from another. */
  #refusal(status: number, page: string): RowlineError {
    const server = `TimeBase at ${this.address}`;
    if (status === 401) {
      const fault = this.#options.credentials ? 'refused the user name or password' : 'asks for credentials';
      return new RowlineError('config', 'ACCESS_DENIED', `${server} ${fault}`);
    }
    if (status === 403) {
      const message = `${server} denied access: the user may not read the stream, or the server needs TimeBase.enableRemoteAccess=true`;
      return new RowlineError('config', 'ACCESS_DENIED', message);
    }
    if (page.includes('UnknownStreamException')) {
      return new RowlineError('config', 'UNKNOWN_STREAM', `${server} has no such stream`);
    }
    const detail = /<b>message<\/b>\s*(?:<u>)?([^<\n]+)/i.exec(page)?.[1];
    const message = `${server} answered with status ${status}${detail ? `: ${quoted(detail, 200)}` : ''}`;
    if (page.includes('UnmarshalException')) return new RowlineError('fatal', 'UNKNOWN_REQUEST', message);
    const mayPass = status >= 500 || status === 408 || status === 429;
    const isTransient = mayPass && !page.includes('Incompatible HTTP-TB protocol version');
    return new RowlineError(isTransient ? 'transient' : 'fatal', 'REQUEST_REFUSED', message);
  }
}
