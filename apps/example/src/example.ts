import { isDeepStrictEqual } from 'node:util';
import { type DataRecord, warningsOnly } from '@rowline/core';
import { type JdbcSourceOptions, jdbcSource } from '@rowline/jdbcsource';
import { openDatabase } from '@rowline/sql';

export interface ExampleContext {
  /** An empty folder, removed when the example ends. */
  readonly folder: string;
  /** Aborts on Ctrl-C. */
  readonly signal: AbortSignal;
}

export type Example = (context: ExampleContext) => Promise<void>;

/** PostgreSQL inside this process, in memory. */
export const EMBEDDED = 'jdbc:pglite:';

export async function execute(jdbcUrl: string, ...statements: string[]): Promise<void> {
  const database = await openDatabase({ jdbcUrl });
  const session = await database.connect({ log: warningsOnly, signal: new AbortController().signal });
  try {
    for (const statement of statements) await session.query(statement);
  } finally {
    await session.close();
  }
}

export async function readAll(options: JdbcSourceOptions): Promise<DataRecord[]> {
  const records: DataRecord[] = [];
  for await (const record of jdbcSource(options)) records.push(record);
  return records;
}

/** Ends the example with an error unless the two are equal. */
export function check(claim: string, found: unknown, expected: unknown): void {
  if (!isDeepStrictEqual(found, expected)) throw new Error(`it is not true that ${claim}`);
  console.log(`Checked: ${claim}.`);
}
