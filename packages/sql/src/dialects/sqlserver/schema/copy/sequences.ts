import { selectEntries } from '../../../../design/catalogue-entries';
import { clauses } from '../../../../design/standard-ddl';
import type { NamedSequence } from '../../../../dialect';
import type { SqlServerConnection } from '../../connection/connection';
import { unicode } from '../columns';

/** The catalogue keeps these numbers as sql_variant. */
export const wholeNumber = (value: string): string => `CAST(CAST(${value} AS decimal(38,0)) AS varchar(41))`;

export async function readSequences(connection: SqlServerConnection): Promise<NamedSequence[]> {
  // Before SQL Server 2017, an unused sequence looks like one that has given its first value.
  const { rows } = await connection.query(`SELECT COL_LENGTH('sys.sequences', 'last_used_value')`);
  const fields = {
    id: 's.object_id',
    schema: unicode('SCHEMA_NAME(s.schema_id)'),
    name: unicode('s.name'),
    type: 'TYPE_NAME(s.system_type_id)',
    precision: 's.precision',
    current: wholeNumber('s.current_value'),
    lastUsed: wholeNumber(rows[0]?.[0] ? 's.last_used_value' : 's.current_value'),
    increment: wholeNumber('s.increment'),
    lowest: wholeNumber('s.minimum_value'),
    highest: wholeNumber('s.maximum_value'),
    isCycling: 's.is_cycling',
  };
  return (await selectEntries(connection, fields, 'FROM sys.sequences AS s')).map((entry) => {
    const increment = BigInt(entry.increment as string);
    const isDecimal = entry.type === 'decimal' || entry.type === 'numeric';
    return {
      id: entry.id as string,
      schema: entry.schema as string,
      name: entry.name as string,
      increment,
      next: BigInt(entry.current as string) + (entry.lastUsed === undefined ? 0n : increment),
      options: clauses(
        `AS ${entry.type}${isDecimal ? `(${entry.precision},0)` : ''}`,
        `INCREMENT BY ${increment} MINVALUE ${entry.lowest} MAXVALUE ${entry.highest}`,
        entry.isCycling === '1' && 'CYCLE',
      ),
    };
  });
}
