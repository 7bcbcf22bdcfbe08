import type { NamedSequence, QualifiedName } from '../../../../dialect';
import { qualifiedName } from '../../../../table';
import type { PostgresConnection } from '../../connection/connection';
import { syntax } from '../../syntax';
import { IS_USER_SCHEMA, isFromExtension } from '../list-tables';
import { selectJson } from './catalogue-query';

interface SequenceEntry extends QualifiedName {
  readonly id: string;
  readonly type: string;
  readonly start: string;
  readonly increment: string;
  readonly min: string;
  readonly max: string;
  readonly cache: string;
  readonly cycles: boolean;
  readonly mayRead: boolean;
  /** The table's id and the column's number, joined by a slash. */
  readonly owner?: string;
  readonly isIdentity?: boolean;
}

export interface PostgresSequence extends NamedSequence {
  /** As in `SequenceEntry`, if it is that of an identity column. */
  readonly identityOf?: string;
}

const SEQUENCES = `SELECT json_build_object('id', c.oid, 'schema', n.nspname, 'name', c.relname,
    'type', format_type(seqtypid, NULL), 'start', seqstart::text, 'increment', seqincrement::text,
    'min', seqmin::text, 'max', seqmax::text, 'cache', seqcache::text, 'cycles', seqcycle,
    'mayRead', has_schema_privilege(n.oid, 'USAGE') AND has_sequence_privilege(seqrelid, 'SELECT'),
    'owner', d.refobjid || '/' || d.refobjsubid, 'isIdentity', d.deptype = 'i')
  FROM pg_sequence JOIN pg_class c ON c.oid = seqrelid JOIN pg_namespace n ON n.oid = c.relnamespace
  LEFT JOIN pg_depend d ON d.classid = 'pg_class'::regclass AND d.objid = c.oid
    AND d.refclassid = 'pg_class'::regclass AND d.deptype IN ('a', 'i')
  WHERE ${IS_USER_SCHEMA} AND NOT ${isFromExtension('pg_class', 'c.oid')}`;

/** Each sequence that a query reads takes a lock. */
const SEQUENCES_IN_A_QUERY = 100;

export async function readSequences(connection: PostgresConnection): Promise<PostgresSequence[]> {
  const entries = await selectJson<SequenceEntry>(connection, SEQUENCES);
  const nextValues = await readNextValues(
    connection,
    entries.filter(({ mayRead }) => mayRead),
  );
  return entries.map((entry) => {
    const { schema, name, start, increment, min, max, cache, cycles, owner, isIdentity } = entry;
    const bounds = `START WITH ${start} INCREMENT BY ${increment} MINVALUE ${min} MAXVALUE ${max} CACHE ${cache}`;
    return {
      id: `pg_class/${entry.id}`,
      schema,
      name,
      next: nextValues.get(entry),
      increment: BigInt(increment),
      options: `${isIdentity ? '' : `AS ${entry.type} `}${bounds}${cycles ? ' CYCLE' : ''}`,
      isOwned: owner !== undefined,
      identityOf: isIdentity ? owner : undefined,
    };
  });
}

// pg_sequences will not do: it shows no value for a sequence that was restarted and not used since.
async function readNextValues(
  connection: PostgresConnection,
  entries: readonly SequenceEntry[],
): Promise<Map<SequenceEntry, bigint>> {
  const values = new Map<SequenceEntry, bigint>();
  for (let start = 0; start < entries.length; start += SEQUENCES_IN_A_QUERY) {
    const some = entries.slice(start, start + SEQUENCES_IN_A_QUERY);
    const selects = some.map(
      (entry, index) => `SELECT ${index}, last_value, is_called FROM ${qualifiedName(syntax, entry)}`,
    );
    for (const [index, last, isCalled] of (await connection.query(selects.join(' UNION ALL '))).rows) {
      const entry = some[Number(index)] as SequenceEntry;
      values.set(
        entry,
        isCalled === 't' ? valueAfter(BigInt(last as string), entry) : BigInt(last as string),
      );
    }
  }
  return values;
}

function valueAfter(last: bigint, { increment, min, max, cycles }: SequenceEntry): bigint {
  const next = last + BigInt(increment);
  if (next > BigInt(max)) return cycles ? BigInt(min) : last;
  if (next < BigInt(min)) return cycles ? BigInt(max) : last;
  return next;
}
