import { messageOf } from '@rowline/core';
import type { Fault } from '@rowline/sql';

// The driver drops SQLite's result codes and keeps only the messages.
const TRANSIENT = /^(?:database (?:table )?is locked|abort due to ROLLBACK)/;
const ROW = /^(?:[A-Z ]+ constraint failed|datatype mismatch|cannot store \w+ value|string or blob too big)/;

export function classify(error: unknown): Fault {
  const message = messageOf(error);
  if (TRANSIENT.test(message)) return { kind: 'transient', message };
  return { kind: ROW.test(message) ? 'row' : 'fatal', message };
}
