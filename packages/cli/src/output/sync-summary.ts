import { messageOf } from '@rowline/core';
import type { SyncReport } from '@rowline/sync';
import { EXIT, type ExitCode } from '../exit-code';
import { codeOf, traceIfUnexpected } from './failure';
import type { Output } from './log';
import { counted, duration, grouped } from './text';

/** One line for the things of each kind that share a reason. */
export function leftOutLines(leftOut: SyncReport['leftOut']): string[] {
  const lines = new Map<
    string,
    { readonly kind: string; readonly reason?: string; readonly names: string[] }
  >();
  for (const { kind, name, reason } of leftOut) {
    const key = `${kind}: ${reason}`;
    if (!lines.has(key)) lines.set(key, { kind, reason, names: [] });
    lines.get(key)?.names.push(name);
  }
  return [...lines.values()].map(
    ({ kind, reason, names }) =>
      `not carried over: ${kind} ${names.join(', ')}${reason ? ` (${reason})` : ''}`,
  );
}

export function reportSync(output: Output, { tables, failures, leftOut, elapsedMs }: SyncReport): ExitCode {
  for (const line of leftOutLines(leftOut)) output.say('warn', { event: 'left-out' }, line);
  for (const { subject, error } of failures) {
    output.say('error', { code: codeOf(error) }, `${subject}: ${messageOf(error)}`);
    traceIfUnexpected(output, error);
  }
  const ended = tables.filter(({ status }) => status === 'done');
  const loaded = ended.filter(({ action }) => action !== 'keep');
  const rows = loaded.reduce((total, table) => total + table.rows, 0);
  const kept = ended.length - loaded.length;
  const total = (kind: 'inserted' | 'updated' | 'deleted'): number =>
    tables.reduce((sum, table) => sum + (table.changes?.[kind] ?? 0), 0);
  const changes = { inserted: total('inserted'), updated: total('updated'), deleted: total('deleted') };
  const written = Object.entries(changes).map(([kind, count]) => `${grouped(count)} ${kind}`);
  const message = [
    `${counted(loaded.length, 'table')} and ${counted(rows, 'row')} copied in ${duration(elapsedMs)}`,
    kept > 0 && `${counted(kept, 'table')} of an earlier run brought up to date: ${written.join(', ')}`,
    failures.length > 0 && `${counted(failures.length, 'failure')}, which the next run tries again`,
  ];
  const fields = {
    event: 'summary',
    tables: loaded.length,
    rows,
    kept,
    ...changes,
    failures: failures.length,
    elapsedMs: Math.round(elapsedMs),
  };
  output.say(failures.length > 0 ? 'error' : 'info', fields, message.filter(Boolean).join('; '));
  return failures.length > 0 ? EXIT.failed : EXIT.ok;
}
