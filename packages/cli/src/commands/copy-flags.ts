import { type Command, InvalidArgumentError, Option } from 'commander';

export type End = 'jdbcsource' | 'jdbcsink' | 'stdin' | 'stdout';
export type Setting = readonly [option: string, text: string];

export interface CopyFlags {
  readonly from: string;
  readonly to: string;
  readonly sourceOption?: readonly Setting[];
  readonly sinkOption?: readonly Setting[];
  readonly [flag: string]: unknown;
}

/** A flag that stands for an option of the first of its `ends` that the copy has. */
export interface Shorthand {
  readonly flag: Option;
  readonly option: string;
  readonly ends: readonly End[];
}

function group(heading: string, ends: readonly End[], flags: Record<string, [string, string]>): Shorthand[] {
  return Object.entries(flags).map(([option, [usage, help]]) => ({
    flag: new Option(usage, help).helpGroup(heading),
    option,
    ends,
  }));
}

export const SHORTHANDS: readonly Shorthand[] = [
  ...group('From a database:', ['jdbcsource'], {
    query: ['--query <sql>', 'the rows to read; required'],
    watermarkColumn: ['--watermark-column <name>', 'keep following the query by this column'],
    partitionColumn: ['--partition-column <name>', 'the column to split the read on'],
    partitions: ['--partitions <count>', 'the parts to copy side by side'],
  }),
  ...group('To a database:', ['jdbcsink'], {
    tableName: ['--table <name>', 'the table to write to; required'],
    schemaName: ['--schema <name>', 'its schema'],
    createTable: ['--create-table', 'create it if it is missing'],
    upsertKeyColumns: ['--upsert <columns>', 'update the rows that match on these columns'],
    batchSize: ['--batch-size <rows>', 'the most rows in a transaction'],
    onRowError: ['--on-row-error <action>', 'STOP (the default) or REJECT_ROW'],
    timeZone: ['--time-zone <zone>', 'of timestamps without one (default: UTC)'],
  }),
  ...group('From standard input:', ['stdin'], {
    encodingType: ['--from-format <type>', 'JSON_OBJECT_LINE (the default), JSON_OBJECT, JSON_ARRAY or CSV'],
    encoding: ['--encoding <name>', 'such as windows-1252 (default: utf-8)'],
    decimalSeparator: ['--decimal-separator <mark>', 'CSV: . or , to settle 1,234'],
    dateOrder: ['--date-order <order>', 'CSV: DMY or MDY to settle 03/04/2026'],
    skipLines: ['--skip-lines <count>', 'CSV: the lines above the header'],
  }),
  ...group('From standard input:', ['stdin', 'stdout'], {
    delimiter: ['--delimiter <mark>', 'CSV: between cells; of the output, if the input is a database'],
  }),
  ...group('To standard output:', ['stdout'], {
    encodingType: ['--to-format <type>', 'as for --from-format'],
    columns: ['--columns <names>', 'CSV: the header'],
  }),
];

const EXAMPLES = `
A URL in ROWLINE_FROM or ROWLINE_TO keeps its password out of the process list.

Examples:
  rowline copy --from postgres://localhost/shop --query 'TABLE orders' \\
    --to mysql://localhost/reports --table orders --create-table
  rowline copy --from - --from-format CSV --to postgres://localhost/shop \\
    --table prices --upsert sku < prices.csv`;

export function withCopyFlags(command: Command): Command {
  const end = (usage: string, stream: string, variable: string): Option =>
    new Option(usage, `a database, or - for standard ${stream}`).env(variable).makeOptionMandatory();
  command
    .addOption(end('--from <url>', 'input', 'ROWLINE_FROM'))
    .addOption(end('--to <url>', 'output', 'ROWLINE_TO'))
    .option('--source-option <name=value>', 'any other option of the source node', addSetting)
    .option('--sink-option <name=value>', 'any other option of the sink node', addSetting);
  for (const { flag } of SHORTHANDS) command.addOption(flag);
  return command.addHelpText('after', EXAMPLES);
}

function addSetting(text: string, earlier: readonly Setting[] = []): Setting[] {
  const [, name, value] = /^(\w+)=(.*)$/s.exec(text) ?? [];
  if (name === undefined || value === undefined) throw new InvalidArgumentError('Write it as name=value.');
  return [...earlier, [name, value]];
}
