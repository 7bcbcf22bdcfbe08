import { isRowlineError } from '@rowline/core';
import { COMMANDS } from '../dag/commands';
import { type Entry, Scalar } from '../dag/entry';
import type { Dag, LoadedNode } from '../dag/load';
import { createNode } from '../dag/node';
import { DagError, Findings } from '../dag/problems';
import { type CopyFlags, type End, endsOf, isDatabase, pathOf, type Setting, SHORTHANDS } from './copy-flags';
import { asTyped } from './copy-messages';

const CHOSEN_BY: Record<End, string> = {
  jdbcsource: '--from URL',
  jdbcsink: '--to URL',
  filesource: '--from FILE',
  filesink: '--to FILE',
  stdin: '--from -',
  stdout: '--to -',
};

/** The DAG that the flags describe. */
export async function copyDag(flags: CopyFlags): Promise<Dag> {
  const findings = new Findings();
  const [source, sink] = endsOf(flags);
  const settings = await settingsOf(flags, findings);
  if (findings.errors > 0) throw new DagError(undefined, findings);

  const load = async (id: 'source' | 'sink', command: End, outputs: string[]): Promise<LoadedNode[]> => {
    const extra = flags[`${id}Option`] ?? [];
    const config = configOf([...settings[command], ...extra]);
    const own = new Findings();
    const surroundings = { baseDir: process.cwd(), credentials: new Map(), findings: own };
    const node = await createNode(await COMMANDS[command](), config, id, surroundings);
    for (const { message } of own.all) findings.error(undefined, asTyped(message, command, flags, extra));
    return node ? [{ id, outputs, command, config, node }] : [];
  };
  const between = await columnsNode(flags, findings);
  const nodes = [
    ...(await load('source', source, [between[0]?.id ?? 'sink'])),
    ...between,
    ...(await load('sink', sink, [])),
  ];
  if (findings.errors > 0) throw new DagError(undefined, findings);
  return { nodes, context: {} };
}

/** The node that renames columns, if any of its flags is given. */
async function columnsNode(flags: CopyFlags, findings: Findings): Promise<LoadedNode[]> {
  const given = {
    rename: flags.rename,
    exclude: flags.excludeColumns,
    case: flags.columnCase?.toUpperCase(),
  };
  const settings = Object.entries(given).filter(
    (setting): setting is [string, string] => setting[1] !== undefined,
  );
  if (settings.length === 0) return [];
  const config = configOf(settings);
  const own = new Findings();
  const surroundings = { baseDir: process.cwd(), credentials: new Map(), findings: own };
  const node = await createNode(await COMMANDS.columns(), config, 'columns', surroundings);
  for (const { message } of own.all) {
    findings.error(undefined, message.replace('columns: case', '--column-case').replace('columns: ', '--'));
  }
  return node ? [{ id: 'columns', outputs: ['sink'], command: 'columns', config, node }] : [];
}

function writeModeOf({ upsert, overwrite }: CopyFlags): string {
  if (overwrite) return 'OVERWRITE';
  return upsert === undefined ? 'INSERT' : 'UPSERT';
}

/** The options of each kind of node, as far as the flags give them. */
async function settingsOf(flags: CopyFlags, findings: Findings): Promise<Record<End, Setting[]>> {
  const { from, to, table, query } = flags;
  const [source, sink] = endsOf(flags);
  const settings: Record<End, Setting[]> = {
    jdbcsource: [['jdbcUrl', from]],
    jdbcsink: [
      ['jdbcUrl', to],
      ['writeMode', writeModeOf(flags)],
    ],
    filesource: source === 'filesource' ? [['path', pathOf(from)]] : [],
    filesink: sink === 'filesink' ? [['path', pathOf(to)]] : [],
    stdin: [],
    stdout: [],
  };
  if (flags.overwrite) {
    settings.filesink.push(['overwrite', 'true']);
    if (sink === 'stdout') findings.error(undefined, '--overwrite goes with --to URL or --to FILE');
    if (flags.upsert !== undefined) findings.error(undefined, 'give --overwrite or --upsert, not both');
  }
  const namesTables = flags.tables !== undefined || flags.exclude !== undefined;
  const readsTable = source === 'jdbcsource' && query === undefined && !namesTables;
  if (readsTable && table === undefined) findings.error(undefined, '--from URL needs --query or --table');
  else if (readsTable) settings.jdbcsource.push(['query', await wholeTable(flags, findings)]);
  if (sink === 'jdbcsink' && table === undefined && !namesTables)
    findings.error(undefined, '--to URL needs --table');
  for (const { flag, option, ends } of SHORTHANDS) {
    const value = flags[flag.attributeName()];
    if (value === undefined) continue;
    const end = ends.find((each) => each === source || each === sink);
    const namesSource = readsTable && (option === 'tableName' || option === 'schemaName');
    if (end) settings[end].push([option, String(value)]);
    else if (!namesSource) {
      findings.error(undefined, `${flag.long} goes with ${ends.map((each) => CHOSEN_BY[each]).join(' or ')}`);
    }
  }
  return settings;
}

async function wholeTable(flags: CopyFlags, findings: Findings): Promise<string> {
  const { from, to, table: given = '' } = flags;
  // Where the name is also that of a target table, a dot is part of it, as it is for that table.
  const parts = flags.schema === undefined && !isDatabase(to) ? /^([^.]+)\.([^.]+)$/.exec(given) : null;
  const [, schema = flags.schema, table = given] = parts ?? [];
  const { loadDialect, qualifiedName } = await import('@rowline/sql');
  try {
    const { syntax } = await loadDialect({ jdbcUrl: from });
    const spelled = (name: string): string => syntax.newName?.(name) ?? name;
    const all = `SELECT * FROM ${qualifiedName(syntax, { schema: schema && spelled(schema), name: spelled(table) })}`;
    const { watermarkColumn } = flags;
    return watermarkColumn === undefined
      ? all
      : `${all} WHERE ${syntax.quote(spelled(watermarkColumn))} > :watermark`;
  } catch (error) {
    if (!isRowlineError(error, 'config')) throw error;
    findings.error(undefined, error.message.replace('jdbcUrl', '--from'));
    return '';
  }
}

export function configOf(settings: readonly Setting[]): Entry {
  const fields = settings.map(([name, text]) => [name, { line: 0, value: new Scalar(text, text) }] as const);
  return { line: 0, value: new Map(fields) };
}
