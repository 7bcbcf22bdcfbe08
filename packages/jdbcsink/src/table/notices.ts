import { type Logger, quoted } from '@rowline/core';
import { type Dialect, displayName, type WriteTarget } from '@rowline/sql';
import type { SinkSettings } from '../settings';
import type { ColumnMapping } from './mapping';
import { hasRows, type PlacedChange } from './placed-change';

const listed = (names: readonly string[]): string => names.map((name) => quoted(name)).join(', ');

/** A warning, if ids are written that the table's own sequence will give out again. */
export function sequenceLag(
  { columns }: ColumnMapping,
  { table, keepIdentity }: WriteTarget,
  { catalogue }: Dialect,
): string | undefined {
  const column = columns.find(({ identity }) => identity === 'by-default');
  // A database with no way to advance a counter does that by itself.
  if (!column || keepIdentity || !catalogue.advanceIdentity) return undefined;
  return `the ids written to ${quoted(column.name)} of ${displayName(table)} do not move its sequence, so a later insert may draw one of them; keepIdentity: true moves it past them`;
}

/** By logger, since a program may make a sink for each request. */
const said = new WeakMap<Logger, Set<string>>();

/** Logs, once each, what a user would not expect of the way in which fields meet columns. */
export class Notices {
  readonly #log: Logger;
  readonly #settings: SinkSettings;
  readonly #seen = new WeakSet<ColumnMapping>();

  constructor(log: Logger, settings: SinkSettings) {
    this.#log = log;
    this.#settings = settings;
  }

  aboutToWrite(changes: readonly PlacedChange[], dialect: Dialect): void {
    for (const { change, table } of changes.filter(hasRows)) {
      const encoder = change.op === 'delete' ? undefined : table.encoder(change.op);
      const mapping = encoder?.mappingOf(change.rows.columns);
      if (!encoder || !mapping || this.#seen.has(mapping)) continue;
      this.#seen.add(mapping);
      this.#describe(mapping, encoder.target, dialect);
    }
  }

  #describe(mapping: ColumnMapping, target: WriteTarget, dialect: Dialect): void {
    const { zoneChanges, computed } = mapping;
    const { timeZone = 'UTC' } = this.#settings;
    if (zoneChanges.length > 0) {
      const message = `for ${listed(zoneChanges)}, times without a zone are taken as ${timeZone}; timeZone changes that`;
      this.#say('info', { columns: zoneChanges, timeZone }, message);
    }
    if (computed.length > 0) {
      const message = `${displayName(target.table)} computes ${listed(computed)} itself, so the source's values are left out`;
      this.#say('info', { columns: computed }, message);
    }
    const lag = sequenceLag(mapping, target, dialect);
    if (lag) this.#say('warn', {}, lag);
  }

  #say(level: 'info' | 'warn', fields: object, message: string): void {
    const messages = said.get(this.#log) ?? new Set<string>();
    if (!messages.has(message)) this.#log[level](fields, message);
    said.set(this.#log, messages.add(message));
  }
}
