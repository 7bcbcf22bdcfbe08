import { selectEntries } from '../../../../design/catalogue-entries';
import { clauses } from '../../../../design/standard-ddl';
import type { NamedSequence } from '../../../../dialect';
import type { OracleConnection } from '../../connection/connect';
import { quote } from '../../syntax';

const FIELDS = {
  name: 's.sequence_name',
  increment: 's.increment_by',
  afterCache: 's.last_number',
  lowest: 's.min_value',
  highest: 's.max_value',
  isCycling: 's.cycle_flag',
} as const;

export const sequenceId = (schema: string, name: string): string => `${quote(schema)}.${quote(name)}`;

/** The catalogue does not tell how much of a cache is used, so the next value is the first after the cache. */
export async function readSequences(connection: OracleConnection, schema: string): Promise<NamedSequence[]> {
  const rest = 'FROM all_sequences s WHERE s.sequence_owner = :p0';
  return (await selectEntries(connection, FIELDS, rest, [schema])).map((entry) => ({
    id: sequenceId(schema, entry.name as string),
    schema,
    name: entry.name as string,
    increment: BigInt(entry.increment as string),
    next: BigInt(entry.afterCache as string),
    options: clauses(
      `INCREMENT BY ${entry.increment} MINVALUE ${entry.lowest} MAXVALUE ${entry.highest}`,
      // A cache must be shorter than the cycle.
      entry.isCycling === 'Y' && 'CYCLE NOCACHE',
    ),
  }));
}

/** Oracle names the sequence of an identity column after the table's id. */
export function isOfIdentity({ name }: NamedSequence): boolean {
  return name.startsWith('ISEQ$$_');
}
