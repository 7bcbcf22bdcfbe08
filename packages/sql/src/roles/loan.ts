import type { Connection, Endpoint } from './endpoint';
import type { Transactions } from './transactions';

/** A connection of the caller's, made ready for writing. Its `close` and `destroy` leave it open. */
export interface Loan<C extends Connection = Connection> extends Pick<Endpoint, 'address' | 'database'> {
  readonly connection: C;
  /** Inside a transaction of the caller's, these are savepoints. */
  readonly transactions: Transactions<C>;
  /** Leaves the session as it was found, but for the rows. */
  giveBack(): Promise<void>;
}
