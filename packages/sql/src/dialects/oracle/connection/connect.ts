import { RowlineError } from '@rowline/core';
import type oracledb from 'oracledb';
import type { Connection, Parameter, QueryResult } from '../../../dialect';
import { missingDriver, requireVersion } from '../../../driver';
import { exactFetch, queryText } from '../read/results';
import { MOST_TEXT_BYTES } from '../schema/types';
import { parameterName } from '../syntax';
import { Repertoire } from './charset';
import { checkSocket, checkThinMode, socketOf } from './internals';
import type { OracleUrl } from './url';

export type Driver = typeof oracledb;

const CONNECT_TIMEOUT_SECONDS = 10;
/** For all addresses, the login and the settings together. The driver does not time the last two. */
const LOGIN_TIMEOUT_MS = 60_000;
const KEEP_ALIVE_MINUTES = 1;

/** Binary sorting keeps ORDER BY in step with `>`. The driver starts a session in the process's zone. */
const SETTINGS = [
  "NLS_NUMERIC_CHARACTERS = '.,'",
  "NLS_CALENDAR = 'GREGORIAN'",
  "NLS_SORT = 'BINARY'",
  "NLS_COMP = 'BINARY'",
  'DDL_LOCK_TIMEOUT = 30',
  'TIME_ZONE = DBTIMEZONE',
].map((setting) => `ALTER SESSION SET ${setting}`);

const ENVIRONMENT = `SELECT SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA'), SYS_CONTEXT('USERENV', 'SESSIONID'), p.value,
  SYS_CONTEXT('USERENV', 'DB_UNIQUE_NAME') FROM nls_database_parameters p WHERE p.parameter = 'NLS_CHARACTERSET'`;

const ACTIVE_SESSION = `SELECT s.sid FROM gv$session s WHERE s.audsid = TO_NUMBER(:p0) AND s.status = 'ACTIVE'`;

const LOWEST_VERSION = '12.1.0.2';

export class OracleConnection implements Connection {
  readonly driver: Driver;
  readonly client: oracledb.Connection;
  schema = '';
  /** The instances of one RAC database share it, and see each other's sessions. A standby has its own. */
  serverId = '';
  /** Set if the database's character set is not UTF-8. */
  repertoire: Repertoire | undefined;
  /** Oracle has no BEGIN: a transaction is whatever runs without auto-commit. */
  inTransaction = false;
  #auditId: string | null = null;

  constructor(driver: Driver, client: oracledb.Connection) {
    this.driver = driver;
    this.client = client;
  }

  /** Checks the driver and the server, and sets the session up. */
  async start(): Promise<void> {
    checkSocket(this.client);
    requireVersion('Oracle', this.client.oracleServerVersionString ?? '', LOWEST_VERSION);
    const statements = SETTINGS.map((sql) => `EXECUTE IMMEDIATE '${sql.replaceAll("'", "''")}';`);
    await this.execute(`BEGIN ${statements.join(' ')} END;`);
    const [schema, auditId, characterSet, serverId] = (await this.query(ENVIRONMENT)).rows[0] ?? [];
    this.schema = schema ?? '';
    this.serverId = serverId ?? '';
    this.#auditId = auditId ?? null;
    if (characterSet === 'AL32UTF8') return;
    this.repertoire = new Repertoire(async (text) => {
      const { rows } = await this.execute('SELECT :text FROM DUAL', { text });
      return rows?.[0]?.[0] as string;
    });
  }

  /** Sets every option that the host program could have changed for the whole driver. */
  execute(
    sql: string,
    binds: oracledb.BindParameters = {},
    options: oracledb.ExecuteOptions = {},
  ): Promise<oracledb.Result<unknown[]>> {
    return this.client.execute<unknown[]>(sql, binds, {
      autoCommit: !this.inTransaction,
      outFormat: this.driver.OUT_FORMAT_ARRAY,
      maxRows: 0,
      fetchTypeHandler: exactFetch(this.driver),
      ...options,
    });
  }

  async query(sql: string, parameters: readonly Parameter[] = []): Promise<QueryResult> {
    if (this.repertoire && (await this.repertoire.findChanged(parameters.map((text) => text ?? ''))) >= 0) {
      const message = "the database's character set lacks a character in a name, checkpoint or dead letter";
      throw new RowlineError('fatal', 'CHARACTER_SET', message);
    }
    const { DB_TYPE_CLOB, DB_TYPE_VARCHAR } = this.driver;
    const binds = parameters.map((val, index) => {
      const isLong = val !== null && Buffer.byteLength(val) > MOST_TEXT_BYTES;
      return [parameterName(index), { val, type: isLong ? DB_TYPE_CLOB : DB_TYPE_VARCHAR }];
    });
    return queryText(sql, (text) => this.execute(text, Object.fromEntries(binds)));
  }

  traffic(): number {
    const socket = socketOf(this.client);
    return socket ? socket.bytesRead + socket.bytesWritten : 0;
  }

  /** Fails for a role that may not see sessions, which shows only that the server is up. */
  async isServing(other: this): Promise<boolean> {
    return (await this.query(ACTIVE_SESSION, [other.#auditId])).rows.length > 0;
  }

  close(): Promise<void> {
    return this.client.close();
  }

  destroy(): void {
    const socket = socketOf(this.client);
    // Without a socket, the link has closed or the driver has failed its check.
    if (socket) socket.destroy();
    else this.client.close().catch(() => {});
  }
}

export async function connect({ attributes, address }: OracleUrl): Promise<OracleConnection> {
  if (!attributes.user || !attributes.password) {
    const message = 'Oracle needs a user name and a password, in the credentials or in jdbcUrl';
    throw new RowlineError('config', 'NO_CREDENTIALS', message, { option: 'jdbcUrl' });
  }
  const { default: driver } = await import('oracledb').catch(missingDriver('oracledb'));
  checkThinMode(driver);
  const timeoutMs = Math.max(LOGIN_TIMEOUT_MS, (attributes.connectTimeout ?? 0) * 1000);
  const opening = driver
    .getConnection({
      program: 'rowline',
      externalAuth: false,
      expireTime: KEEP_ALIVE_MINUTES,
      connectTimeout: Math.max(CONNECT_TIMEOUT_SECONDS, attributes.transportConnectTimeout ?? 0),
      ...attributes,
    })
    .then((client) => new OracleConnection(driver, client));
  const ready = opening.then((connection) => connection.start().then(() => connection));
  let timer: NodeJS.Timeout | undefined;
  const deadline = new Promise<never>((_resolve, reject) => {
    const message = `${address} did not finish the login within ${timeoutMs / 1000} seconds`;
    timer = setTimeout(() => reject(new RowlineError('transient', 'CONNECT_TIMEOUT', message)), timeoutMs);
  });
  try {
    return await Promise.race([ready, deadline]);
  } catch (error) {
    opening.then((connection) => connection.destroy()).catch(() => {});
    throw error;
  } finally {
    clearTimeout(timer);
  }
}
