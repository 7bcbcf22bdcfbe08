import type { Catalogue } from './roles/catalogue';
import type { SchemaRoles } from './roles/ddl';
import type { Connection, Credentials, Endpoint } from './roles/endpoint';
import type { Fence, FenceRequest, Polling } from './roles/fence';
import type { Loan } from './roles/loan';
import type { ChangeLog } from './roles/log';
import type { Reader } from './roles/reader';
import type { Replica } from './roles/replica';
import type { Syntax } from './roles/syntax';
import type { Transactions } from './roles/transactions';
import type { TableWriter, WriteTarget } from './roles/writer';

export type * from './roles/catalogue';
export type * from './roles/ddl';
export type * from './roles/endpoint';
export type * from './roles/expressions';
export type * from './roles/fence';
export type * from './roles/loan';
export type * from './roles/log';
export type * from './roles/reader';
export type * from './roles/replica';
export type * from './roles/schema';
export type * from './roles/syntax';
export type * from './roles/transactions';
export type * from './roles/writer';

/**
 * All that Rowline needs to know of one database, as a few small roles. A dialect throws its driver's
 * errors as they are, for `classify` to sort, or a `RowlineError` of its own. It never retries.
 */
export interface Dialect<C extends Connection = Connection> {
  /** For messages: `PostgreSQL`. */
  readonly name: string;
  /** Reads the URL, without I/O. A bad one is an error of kind `config` that does not repeat the URL. */
  endpoint(url: string, credentials: Credentials | undefined): Endpoint<C>;
  /** Takes a connection of the driver that the caller has opened. */
  borrow?(client: object): Promise<Loan<C>>;
  readonly syntax: Syntax;
  readonly catalogue: Catalogue<C>;
  readonly reader: Reader<C>;
  readonly transactions: Transactions<C>;
  /** Refuses a table that it cannot write to atomically. Called again after each reconnection. */
  writer(connection: C, target: WriteTarget): Promise<TableWriter>;
  /** Without one, a transaction is covered only for as long as the look-back lasts. */
  fence?(connection: C, request: FenceRequest): Promise<Fence>;
  /** Loads what it takes to read and make tables' definitions. Without it, `sync` refuses the database. */
  schema?(): Promise<SchemaRoles<C>>;
  /** Loads what it takes to follow the database's log. Without it, `cdcsource` refuses the database. */
  log?(): Promise<ChangeLog<C>>;
  /** Without it, the database takes no update or delete for a table with no key. */
  readonly replica?: Replica<C>;
  readonly polling?: Polling<C>;
  classify(error: unknown): Fault;
}

export interface Fault {
  /** `transient` includes a lost connection; `row` only what another row would not cause. */
  readonly kind: 'transient' | 'row' | 'fatal';
  readonly message: string;
  readonly code?: string;
  readonly column?: string;
  /** The likely culprit, counted from 0 over the rows of the failed `write`. */
  readonly row?: number;
}
