import { RowlineError } from '@rowline/core';
import { shuffled } from '../../../url-parts';
import type { PostgresConnection } from './connection';
import type { PostgresHost, PostgresUrl } from './url';

/** A balancer before a few servers comes round to each within this many connections. */
const TRIES_THROUGH_BALANCER = 8;

/**
 * Chooses among the hosts of a URL. While a connection is open, the next ones join its server, since a
 * snapshot or a transaction's id means nothing on another.
 */
export class HostChooser {
  readonly #url: PostgresUrl;
  readonly #connectTo: (host: PostgresHost) => Promise<PostgresConnection>;
  /** In the order in which they were made. */
  #open: PostgresConnection[] = [];
  /** The first connection, while it is being made. */
  #choosing: Promise<PostgresConnection> | undefined;

  constructor(url: PostgresUrl, connectTo: (host: PostgresHost) => Promise<PostgresConnection>) {
    this.#url = url;
    this.#connectTo = connectTo;
  }

  async connect(): Promise<PostgresConnection> {
    await this.#choosing;
    this.#open = this.#open.filter((connection) => connection.isOpen);
    const latest = this.#open.at(-1);
    if (latest) return this.#keep(this.#join(latest));
    if (this.#choosing) return this.connect();
    this.#choosing = this.#keep(this.#connectToAny()).finally(() => {
      this.#choosing = undefined;
    });
    return this.#choosing;
  }

  async #keep(connecting: Promise<PostgresConnection>): Promise<PostgresConnection> {
    const connection = await connecting;
    this.#open.push(connection);
    return connection;
  }

  /** Any host will do once the server of `other` is down, or has changed its role. */
  async #join(other: PostgresConnection): Promise<PostgresConnection> {
    for (let tries = 0; tries < TRIES_THROUGH_BALANCER; tries++) {
      const connection = await other.openSibling?.().catch(() => undefined);
      if (!connection) break;
      const isSameServer = connection.serverId === other.serverId;
      if (isSameServer && connection.server.readOnly === other.server.readOnly) return connection;
      await connection.close();
      if (isSameServer) break;
    }
    return this.#connectToAny();
  }

  async #connectToAny(): Promise<PostgresConnection> {
    const { hosts, shuffleHosts, serverType } = this.#url;
    const wantsStandby = /secondary|slave/i.test(serverType);
    let secondBest: PostgresConnection | undefined;
    let failure: unknown = new RowlineError(
      'transient',
      'DATABASE_UNAVAILABLE',
      `no host of jdbcUrl is of the targetServerType ${serverType}`,
    );
    for (const host of shuffleHosts ? shuffled(hosts) : hosts) {
      try {
        const connection = await this.#connectTo(host);
        if (serverType === 'any' || connection.server.readOnly === wantsStandby) {
          secondBest?.destroy();
          return connection;
        }
        if (serverType.startsWith('prefer') && !secondBest) secondBest = connection;
        else await connection.close();
      } catch (error) {
        failure = error;
      }
    }
    if (secondBest) return secondBest;
    throw failure;
  }
}
