// Every use of a part of `pg` or PGlite that is not public. Any release may change them, so each is checked.
import type { EventEmitter } from 'node:events';
import type { Socket } from 'node:net';
import type { Extension } from '@electric-sql/pglite';
import type { Client, FieldDef, Submittable } from 'pg';
import { driverChanged, requireMethods } from '../../../driver';

/** pg's protocol object, as it hands it to a custom query. */
export interface Wire extends EventEmitter {
  readonly stream: Socket;
  query(sql: string): void;
  parse(statement: { text: string }): void;
  describe(target: { type: 'S' }): void;
  sync(): void;
}

/** What names a session in a request to cancel its statement. A pooler makes up its own. */
export interface BackendKey {
  readonly processID: number;
  readonly secretKey: number;
}

export interface ExchangeHandlers {
  submit(wire: Wire): void;
  handleRowDescription?(message: { fields: FieldDef[] }): void;
  handleDataRow?(message: { fields: (string | null)[] }): void;
  handleCopyInResponse?(wire: Wire): void;
}

type DataListener = (bytes: Buffer) => void;

const ignore = (): void => {};

export function wireOf(client: Client): Wire {
  const wire = client.connection as unknown as Wire | undefined;
  requireMethods('pg', 'connection', wire, ['on', 'query', 'parse', 'describe', 'sync']);
  requireMethods('pg', 'connection.stream', wire?.stream, ['destroy']);
  return wire as Wire;
}

/** Call before connecting. pg would take these two from PGOPTIONS and PGREPLICATION. */
export function setStartupOptions(
  client: Client,
  options: string | undefined,
  replication?: 'database',
): void {
  const { connectionParameters } = client as unknown as { connectionParameters?: object };
  if (!connectionParameters) throw driverChanged('pg', 'connectionParameters');
  Object.assign(connectionParameters, { options, replication });
}

/** `connect` has been called, if not yet answered. */
export function isConnected(client: Client): boolean {
  const { _connected, _connecting } = client as unknown as { _connected?: boolean; _connecting?: boolean };
  return _connected !== false || _connecting !== false;
}

export function backendKey(client: Client): BackendKey {
  const { processID, secretKey } = client as unknown as Partial<BackendKey>;
  if (processID === undefined || secretKey === undefined) throw driverChanged('pg', 'processID');
  return { processID, secretKey };
}

/** The one listener through which pg reads the socket of a client that has connected. */
export function messageParser(wire: Wire): DataListener {
  const [parse, ...others] = wire.stream.listeners('data');
  if (!parse || others.length > 0) throw driverChanged('pg', "the socket's data listener");
  return parse as DataListener;
}

/**
 * Call before connecting. pg uses channel binding where it is offered, but cannot insist on it. `refuse` is
 * called before a password is sent without it. The result says afterwards whether the login was bound.
 */
export function watchChannelBinding(wire: Wire, refuse: () => void): () => boolean {
  let offered = false;
  let bound = false;
  wire.on('authenticationSASL', ({ mechanisms }: { mechanisms: string[] }) => {
    offered = 'encrypted' in wire.stream && mechanisms.includes('SCRAM-SHA-256-PLUS');
    if (!offered) refuse();
  });
  wire.on('authenticationSASLFinal', () => {
    bound = offered;
  });
  wire.on('authenticationCleartextPassword', refuse).on('authenticationMD5Password', refuse);
  return () => bound;
}

/** Runs a custom query until the server is ready again. Resolves to the row count of its COPY, if it has one. */
export function exchange(client: Client, handlers: ExchangeHandlers): Promise<number | undefined> {
  return new Promise((resolve, reject) => {
    let copied: number | undefined;
    const query = {
      handleRowDescription: ignore,
      handleDataRow: ignore,
      handleEmptyQuery: ignore,
      handleCommandComplete: ({ text }: { text: string }) => {
        if (text.startsWith('COPY ')) copied = Number(text.slice(5));
      },
      // With `query_timeout`, pg puts the end of its timer here.
      callback: ignore,
      handleError: (error: unknown) => {
        query.callback();
        reject(error);
      },
      handleReadyForQuery: () => {
        query.callback();
        resolve(copied);
      },
      ...handlers,
    };
    client.query(query as unknown as Submittable);
  });
}

/** pg tells no query of this message. */
export function onReplicationStart(wire: Wire, listener: () => void): void {
  wire.once('replicationStart', listener);
}

/** A COPY whose count never came must not pass for one of no rows. */
export async function exchangeCopy(client: Client, handlers: ExchangeHandlers): Promise<number> {
  const copied = await exchange(client, handlers);
  if (copied === undefined) throw driverChanged('pg', 'handleCommandComplete');
  return copied;
}

/**
 * PGlite turns PostgreSQL's alarms into Node timers, which hold the process open: for ten seconds after a
 * write, and for ever after crash recovery. A timer cannot interrupt a running query, so the extension leaves
 * them unset. Call `check` once the database has started.
 */
export function withoutAlarms(): { extension: Extension; check(): void } {
  let replaced = false;
  const extension: Extension = {
    name: 'without-alarms',
    setup: async (_database, options) => ({
      emscriptenOpts: {
        ...options,
        instantiateWasm(imports: { env: object }, done: unknown): unknown {
          replaced = '_setitimer_js' in imports.env;
          Object.assign(imports.env, { _setitimer_js: () => 0 });
          return options.instantiateWasm(imports, done);
        },
      },
    }),
  };
  return {
    extension,
    check() {
      if (!replaced) throw driverChanged('@electric-sql/pglite', '_setitimer_js');
    },
  };
}
