import { type Command, InvalidArgumentError, Option } from 'commander';
import { COMMANDS } from '../dag/commands';
import { type Entry, Scalar } from '../dag/entry';
import type { Dag, LoadedNode } from '../dag/load';
import { createNode } from '../dag/node';
import { DagError, Findings } from '../dag/problems';

type Setting = readonly [name: string, text: string];
type End = 'jdbcsource' | 'jdbcsink' | 'stdin' | 'stdout';

export interface CopyFlags {
  readonly from: string;
  readonly to: string;
  readonly sourceOption?: readonly Setting[];
  readonly sinkOption?: readonly Setting[];
  readonly [flag: string]: unknown;
}

/** A flag that stands for an option of one kind of node. */
interface Shorthand {
  readonly flag: Option;
  readonly option: string;
  readonly end: End;
  readonly required?: boolean;
}

const STANDARD_STREAM = '-';
const DEFAULT_ENCODING = 'JSON_OBJECT_LINE';

const NEEDS: Record<End, string> = {
  jdbcsource: '--from URL',
  jdbcsink: '--to URL',
  stdin: '--from -',
  stdout: '--to -',
};

function shorthand(flags: string, help: string, option: string, end: End): Shorthand {
  return { flag: new Option(flags, help), option, end };
}

const SOURCE_FLAGS: readonly Shorthand[] = [
  { ...shorthand('--query <sql>', 'the rows to read', 'query', 'jdbcsource'), required: true },
  shorthand(
    '--watermark-column <name>',
    'keep following the query by this column',
    'watermarkColumn',
    'jdbcsource',
  ),
  shorthand('--partition-column <name>', 'the column to split the read on', 'partitionColumn', 'jdbcsource'),
  shorthand('--partitions <count>', 'connections to read and write over', 'partitions', 'jdbcsource'),
  shorthand(
    '--from-format <type>',
    `of standard input: ${DEFAULT_ENCODING} unless given, JSON_OBJECT, JSON_ARRAY or CSV`,
    'encodingType',
    'stdin',
  ),
];

const SINK_FLAGS: readonly Shorthand[] = [
  { ...shorthand('--table <name>', 'the table to write to', 'tableName', 'jdbcsink'), required: true },
  shorthand('--schema <name>', 'its schema', 'schemaName', 'jdbcsink'),
  shorthand('--create-table', 'create it if it is missing', 'createTable', 'jdbcsink'),
  shorthand(
    '--upsert <columns>',
    'update the rows that match on these columns',
    'upsertKeyColumns',
    'jdbcsink',
  ),
  shorthand('--batch-size <rows>', 'the most rows in a transaction', 'batchSize', 'jdbcsink'),
  shorthand('--on-row-error <action>', 'STOP unless given, or REJECT_ROW', 'onRowError', 'jdbcsink'),
  shorthand('--time-zone <zone>', 'of timestamps without one; UTC unless given', 'timeZone', 'jdbcsink'),
  shorthand('--to-format <type>', 'of standard output; as for --from-format', 'encodingType', 'stdout'),
];

const EXAMPLES = `
A URL in ROWLINE_FROM or ROWLINE_TO keeps its password out of the process list.

Examples:
  rowline copy --from postgres://localhost/shop --query 'TABLE orders' \\
    --to mysql://localhost/reports --table orders --create-table
  rowline copy --from - --from-format CSV --to postgres://localhost/shop \\
    --table prices --upsert sku < prices.csv`;

export function withCopyFlags(command: Command): Command {
  const addSide = (side: string, end: Option, shorthands: readonly Shorthand[]): void => {
    command.addOption(end.env(`ROWLINE_${end.name().toUpperCase()}`).makeOptionMandatory());
    for (const { flag } of shorthands) command.addOption(flag);
    command.option(`--${side}-option <name=value>`, `any other option of the ${side} node`, addSetting);
  };
  command.optionsGroup('Source:');
  addSide('source', new Option('--from <url>', 'a database, or - for standard input'), SOURCE_FLAGS);
  command.optionsGroup('Sink:');
  addSide('sink', new Option('--to <url>', 'a database, or - for standard output'), SINK_FLAGS);
  return command.addHelpText('after', EXAMPLES);
}

function addSetting(text: string, earlier: readonly Setting[] = []): Setting[] {
  const [, name, value] = /^(\w+)=(.*)$/s.exec(text) ?? [];
  if (name === undefined || value === undefined) throw new InvalidArgumentError('Write it as name=value.');
  return [...earlier, [name, value]];
}

/** The DAG of two nodes that the flags describe. */
export async function copyDag(flags: CopyFlags): Promise<Dag> {
  const findings = new Findings();
  const { from, to, sourceOption = [], sinkOption = [] } = flags;
  const source = from === STANDARD_STREAM ? 'stdin' : 'jdbcsource';
  const sink = to === STANDARD_STREAM ? 'stdout' : 'jdbcsink';
  const upsert: Setting[] = flags.upsert === undefined ? [] : [['writeMode', 'UPSERT']];
  const sourceSettings = [
    endSetting(from),
    ...expand(SOURCE_FLAGS, source, flags, findings),
    ...sourceOption,
  ];
  const sinkSettings = [
    endSetting(to),
    ...upsert,
    ...expand(SINK_FLAGS, sink, flags, findings),
    ...sinkOption,
  ];
  if (findings.errors > 0) throw new DagError(undefined, findings);
  const nodes = [
    ...(await endNode({ id: 'source', outputs: ['sink'], command: source }, sourceSettings, findings)),
    ...(await endNode({ id: 'sink', command: sink }, sinkSettings, findings)),
  ];
  if (findings.errors > 0) throw new DagError(undefined, findings);
  return { nodes, context: {} };
}

function endSetting(url: string): Setting {
  return url === STANDARD_STREAM ? ['encodingType', DEFAULT_ENCODING] : ['jdbcUrl', url];
}

function expand(
  shorthands: readonly Shorthand[],
  command: End,
  flags: CopyFlags,
  findings: Findings,
): Setting[] {
  return shorthands.flatMap(({ flag, option, end, required }): Setting[] => {
    const value = flags[flag.attributeName()];
    const applies = end === command;
    if (value === undefined) {
      if (applies && required) findings.error(undefined, `${NEEDS[command]} needs ${flag.long}`);
      return [];
    }
    if (!applies) findings.error(undefined, `${flag.long} goes with ${NEEDS[end]}`);
    return [[option, String(value)]];
  });
}

async function endNode(
  place: Pick<LoadedNode, 'id' | 'outputs'> & { command: End },
  settings: readonly Setting[],
  findings: Findings,
): Promise<LoadedNode[]> {
  const fields = settings.map(([name, text]) => [name, { line: 0, value: new Scalar(text, text) }] as const);
  const config: Entry = { line: 0, value: new Map(fields) };
  const surroundings = { baseDir: process.cwd(), credentials: new Map(), findings };
  const node = await createNode(await COMMANDS[place.command](), config, place.id, surroundings);
  return node ? [{ ...place, config, node }] : [];
}
