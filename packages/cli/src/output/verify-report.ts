import type {
  Progress,
  RepairCounts,
  RowDifference,
  TableReport,
  ValueText,
  VerifyReport,
} from '@rowline/verify';
import { counted, duration, grouped } from './text';

const LONGEST_VALUE = 60;
const LEAD = 15;

export function progressLine({ tables, compared, rows }: Progress, elapsedMs: number): string {
  return `${compared} of ${counted(tables, 'table')} | ${counted(rows, 'row')} read | ${duration(elapsedMs)}`;
}

/** The report for people: a line for each table, the rows that differ under it, and a verdict. */
export function verifyLines(report: VerifyReport, isDryRun: boolean): string[] {
  const width = Math.max(...report.tables.map((table) => nameOf(table).length));
  const lines = report.tables.flatMap((table) => [
    `${nameOf(table).padEnd(width)}  ${summaryOf(table)}`,
    ...detailsOf(table, isDryRun).map((line) => `  ${line}`),
  ]);
  return [...lines, verdictOf(report)].map((line) => line.replace(/[\n\t]/g, ' '));
}

function nameOf({ source, target, status }: TableReport): string {
  return status === 'missing' ? (source ?? target) : target;
}

function summaryOf(table: TableReport): string {
  if (table.status === 'missing') return `the target has no table ${table.target}`;
  if (table.status === 'extra') return 'only in the target';
  if (table.status === 'failed') return `failed: ${table.error?.message}`;
  const counts = listed({ missing: table.missing, extra: table.extra, changed: table.changed });
  const notes = [
    counted(table.sourceRows, 'row'),
    ...(table.key.length === 0 ? ['no key'] : []),
    ...(table.method === 'checksums' ? ['by checksums'] : []),
    ...(table.inFlight > 0 ? [`${grouped(table.inFlight)} in flight`] : []),
  ];
  return `${table.status}${counts && `: ${counts}`} (${notes.join(', ')})`;
}

function listed(counts: Record<string, number>): string {
  return Object.entries(counts)
    .filter(([, count]) => count > 0)
    .map(([word, count]) => `${grouped(count)} ${word}`)
    .join(', ');
}

function detailsOf(table: TableReport, isDryRun: boolean): string[] {
  const listedRows = table.differences.reduce((total, { count }) => total + count, 0);
  const hidden = table.missing + table.extra + table.changed - listedRows;
  return [
    ...table.missingColumns.map((name) => `the target has no column ${JSON.stringify(name)}`),
    ...table.extraColumns.map((name) => `only the target has the column ${JSON.stringify(name)}`),
    ...table.differences.map(rowLine),
    ...(hidden > 0 && listedRows > 0 ? [`and ${grouped(hidden)} more; --show lists more`] : []),
    ...(table.repair ? repairLines(table.repair, isDryRun) : []),
    ...(table.refusal ? [`not repaired: ${table.refusal}`] : []),
  ];
}

function repairLines({ inserted, updated, deleted }: RepairCounts, isDryRun: boolean): string[] {
  const counts = listed({ inserted, updated, deleted });
  return counts ? [`${isDryRun ? 'would be repaired' : 'repaired'}: ${counts}`] : [];
}

function rowLine({ kind, key, count, columns }: RowDifference): string {
  const row = Object.entries(key).map(([name, text]) => `${name}=${shown(text, 0)}`);
  const changes = columns.map(({ name, source, target, problem }) => {
    let same = 0;
    while (source && target && same < source.length && source[same] === target[same]) same++;
    const start = same + LEAD > LONGEST_VALUE ? same - LEAD : 0;
    const values = `${name} is ${shown(source, start)} in the source and ${shown(target, start)} in the target`;
    return problem ? `${values} (${problem})` : values;
  });
  const times = count > 1 ? ` (${grouped(count)} times)` : '';
  return `${kind.padEnd(7)}  ${row.join(' ')}${times}${changes.length > 0 ? `: ${changes.join('; ')}` : ''}`;
}

function shown(text: ValueText, start: number): string {
  if (text === null) return 'NULL';
  if (/^-?\d[\d.]{0,40}$/.test(text)) return text;
  const end = start + LONGEST_VALUE;
  return JSON.stringify(`${start > 0 ? '…' : ''}${text.slice(start, end)}${text.length > end ? '…' : ''}`);
}

function verdictOf({ equal, tables, elapsedMs }: VerifyReport): string {
  const rows = tables.reduce((total, { sourceRows }) => total + sourceRows, 0);
  const all = counted(tables.length, 'table');
  const effort = `${counted(rows, 'row')} compared in ${duration(elapsedMs)}`;
  if (equal) return `equal: ${all}, ${effort}`;
  const failed = tables.filter(({ status }) => status === 'failed').length;
  const different = tables.filter(({ status }) => status !== 'equal').length - failed;
  return `not equal: ${listed({ different, failed })} of ${all}, ${effort}`;
}
