import type { Credentials, ServerAddress } from './address';

export type TextRow = Record<string, string | null>;

/** A connection made with the vendor's driver alone, so that checks do not lean on the code under test. */
export interface TestSession {
  /** Runs SQL and gives the rows of its last statement, each value as the server's text. */
  query(sql: string): Promise<TextRow[]>;
  close(): Promise<void>;
}

/** What the test kit must know about a family of servers. */
export interface Client {
  connect(address: ServerAddress): Promise<TestSession>;
  jdbcUrl(address: ServerAddress): string;
  /** Creates an empty database and says how to reach it. */
  createDatabase(admin: TestSession, server: ServerAddress, name: string): Promise<ServerAddress>;
  dropDatabase(admin: TestSession, name: string): Promise<void>;
  /** Statements, run in the test database, that make a login with no rights but to connect. */
  createUser(user: Credentials): string[];
  dropUser(username: string): string;
  /** How GRANT names the user. */
  grantee(username: string): string;
}

export function textRow(row: object): TextRow {
  return Object.fromEntries(
    Object.entries(row).map(([name, value]) => [
      name,
      value instanceof Date ? value.toISOString() : (value?.toString() ?? null),
    ]),
  );
}

export function literal(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}
