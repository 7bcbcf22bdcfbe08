import { isDeepStrictEqual } from 'node:util';
import { quoted, RowlineError } from '@rowline/core';
import type { ServerIdentity, Session } from '@rowline/sql';
import type { Origin } from '../record/delivery-record';
import type { Poll } from './poll';
import { findSamples } from './samples';

const identities = new WeakMap<Session, ServerIdentity>();

/** Refuses a position that was made from other data, as when two servers have a database of one name. */
export async function checkOrigin(poll: Poll): Promise<void> {
  const { session, shape, record } = poll;
  const identity =
    identities.get(session) ??
    (await session.run(async (connection) => session.dialect.polling?.identify?.(connection))) ??
    {};
  identities.set(session, identity);
  const { address } = session.database.endpoint;
  const origin = { ...identity, address, schema: shape.table?.schema ?? identity.schema };
  const before = record.notes.origin;
  const change =
    before && (record.slices.length > 0 || record.nulls) && (await changeOf(poll, before, origin));
  if (change) {
    const message = `the job has a checkpoint at ${quoted(record.top ?? 'the start')}, but ${change}. If this is a second job, name it with --job-id. If the data is the same, run "rowline state keep"`;
    throw new RowlineError('config', 'JOB_CHANGED', message);
  }
  record.note({ origin });
}

async function changeOf(poll: Poll, was: Origin, is: Origin): Promise<string | undefined> {
  if (was.schema && is.schema && was.schema !== is.schema)
    return `its source's schema has changed from ${quoted(was.schema)} to ${quoted(is.schema)}`;
  const isSameAddress = was.address === is.address;
  if (isSameAddress && isDeepStrictEqual(was.names, is.names)) return undefined;
  const change = `it was made on another server, at ${was.address}`;
  // Clones of one image share their names, and many servers share an id, so the rows have the last word.
  if (!was.names?.length || !is.names?.length || overlap(was.names, is.names))
    return (await findSamples(poll)) === 'different' ? change : undefined;
  if (!isSameAddress && !areReplicas(was, is)) return change;
  return (await findSamples(poll)) === 'same' ? undefined : change;
}

/** Whether one took its data from the other, or both from a third. */
function areReplicas(first: Origin, second: Origin): boolean {
  const lineage = ({ names = [], replicatedAs, formerNames = [] }: Origin): string[] => [
    ...(replicatedAs === undefined ? names : [replicatedAs]),
    ...formerNames,
  ];
  return (
    overlap(first.formerNames ?? [], lineage(second)) || overlap(second.formerNames ?? [], lineage(first))
  );
}

function overlap(first: readonly string[], second: readonly string[]): boolean {
  return first.some((name) => second.includes(name));
}
