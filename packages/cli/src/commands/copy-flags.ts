import { fileURLToPath } from 'node:url';
import { Command, InvalidArgumentError, Option } from 'commander';

export type End = 'jdbcsource' | 'jdbcsink' | 'filesource' | 'filesink' | 'stdin' | 'stdout';
export type Setting = readonly [option: string, text: string];

export interface CopyFlags {
  readonly from: string;
  readonly to: string;
  readonly query?: string;
  readonly watermarkColumn?: string;
  readonly table?: string;
  readonly schema?: string;
  readonly overwrite?: boolean;
  readonly rename?: string;
  readonly excludeColumns?: string;
  readonly columnCase?: string;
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

/** Anything with a scheme, but for a file's URL and a Windows drive. */
const DATABASE_URL = /^\s*(?!file:\/\/)(?:jdbc:|[a-z][\w+.-]+:\/\/)/i;
/** A login with no scheme. As a path it would be repeated in messages, password and all. */
const LOGIN = /^[^/\\]*:[^/\\]*@|(?:password|pwd)=/i;
const READERS: readonly End[] = ['filesource', 'stdin'];
const CSV_FLAGS = 'CSV, of the input or, if that is a database, of the output:';
const WRITERS: readonly End[] = ['filesink', 'stdout'];

export function isDatabase(text: string): boolean {
  return DATABASE_URL.test(text) || LOGIN.test(text);
}

export function pathOf(text: string): string {
  return text.startsWith('file://') ? fileURLToPath(text) : text;
}

export function endsOf({ from, to }: CopyFlags): [source: End, sink: End] {
  const end = (text: string, stream: End, database: End, file: End): End => {
    if (text === '-') return stream;
    return isDatabase(text) ? database : file;
  };
  return [end(from, 'stdin', 'jdbcsource', 'filesource'), end(to, 'stdout', 'jdbcsink', 'filesink')];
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
    query: ['--query <sql>', 'the rows to read; without it, all those of --table'],
    tables: ['--tables <patterns>', 'read these tables, each into the table of its own name'],
    exclude: ['--exclude <patterns>', 'read every table but these'],
    watermarkColumn: ['--watermark-column <name>', 'keep following the rows by this column'],
    partitionColumn: ['--partition-column <name>', 'the column to split the read on'],
    partitions: ['--partitions <count>', 'the parts to copy side by side'],
  }),
  ...group('To a database:', ['jdbcsink'], {
    tableName: ['--table <name>', 'the table to write to; required without --tables'],
    schemaName: ['--schema <name>', 'its schema'],
    createTable: ['--create-table', 'create it if it is missing'],
    upsertKeyColumns: ['--upsert <columns>', 'update the rows that match on these columns'],
    batchSize: ['--batch-size <rows>', 'the most rows in a transaction'],
    onRowError: ['--on-row-error <action>', 'STOP (the default) or REJECT_ROW'],
    timeZone: ['--time-zone <zone>', 'of timestamps without one (default: UTC)'],
  }),
  ...group('From files or standard input:', READERS, {
    encodingType: [
      '--from-format <type>',
      "csv, tsv, json, jsonl or parquet (default: by the file's name, or jsonl)",
    ],
    encoding: ['--encoding <name>', 'such as windows-1252 (default: utf-8)'],
    decimalSeparator: ['--decimal-separator <mark>', 'CSV: . or , to settle 1,234'],
    dateOrder: ['--date-order <order>', 'CSV: DMY or MDY to settle 03/04/2026'],
    skipLines: ['--skip-lines <count>', 'CSV: the lines above the header'],
    quote: ['--quote <mark>', "CSV: around quoted cells, or '' if nothing is quoted"],
    escape: ['--escape <mark>', 'CSV: makes the next character plain text'],
  }),
  ...group('From files or standard input:', ['filesource'], {
    onChangedFile: ['--on-changed-file <action>', 'STOP (the default), SKIP or RELOAD'],
  }),
  ...group(CSV_FLAGS, [...READERS, ...WRITERS], {
    delimiter: ['--delimiter <mark>', 'between cells'],
    header: ['--header <true|false>', 'whether the first line names the columns'],
    nullText: ['--null-text <text>', 'the cell that stands for NULL'],
  }),
  ...group('To a file or standard output:', WRITERS, {
    encodingType: ['--to-format <type>', 'as for --from-format'],
  }),
  ...group('To a file or standard output:', [...WRITERS, ...READERS], {
    columns: [
      '--columns <names>',
      "the columns to write or, if the output is a database, the names of the input's cells",
    ],
  }),
];

const EXAMPLES = `
A URL in ROWLINE_FROM or ROWLINE_TO keeps its password out of the process list.

Examples:
  rowline copy --from postgres://localhost/shop --query 'TABLE orders' \\
    --to mysql://localhost/reports --table orders --create-table
  rowline copy --from 'in/*.csv.gz' --to postgres://localhost/shop --table prices --upsert sku
  rowline copy --from postgres://localhost/shop --table orders --to orders.parquet`;

export function withCopyFlags(command: Command): Command {
  const end = (usage: string, others: string, variable: string): Option =>
    new Option(usage, `a database, ${others}`).env(variable).makeOptionMandatory();
  command
    .addOption(
      end(
        '--from <url|path>',
        'a file, a folder, a pattern in quotes, or - for standard input',
        'ROWLINE_FROM',
      ),
    )
    .addOption(end('--to <url|path>', 'a file, or - for standard output', 'ROWLINE_TO'))
    .option('--overwrite', "replace the table's rows, or a file that exists")
    .option('--rename <old=new,...>', 'give columns new names', joined)
    .option('--exclude-columns <names>', 'leave these columns out', joined)
    .option('--column-case <case>', "put the other columns' names in lower or snake case")
    .option('--source-option <name=value>', 'any other option of the source node', addSetting)
    .option('--sink-option <name=value>', 'any other option of the sink node', addSetting);
  for (const { flag } of SHORTHANDS) command.addOption(flag);
  command.addOption(new Option('--no-header', 'the same as --header false').helpGroup(CSV_FLAGS));
  return command.allowExcessArguments().hook('preAction', refuseArguments).addHelpText('after', EXAMPLES);
}

/** The shell makes several arguments of a pattern. */
function refuseArguments(command: Command): void {
  if (command.args.length === 0) return;
  command.error("error: too many arguments; put a pattern or a query in quotes, as in --from 'in/*.csv'");
}

/** For a command that takes the flags of a copy in place of a DAG file. Its help shows only the two ends. */
export function withOptionalCopyFlags(command: Command): Command {
  for (const option of withCopyFlags(new Command()).options) {
    const copy: Option = Object.assign(new Option(option.flags), option);
    command.addOption(copy.makeOptionMandatory(false).hideHelp(!option.mandatory));
  }
  return command.addHelpText('after', '\nIn place of a DAG file, give the flags that you gave to copy.');
}

function joined(text: string, earlier?: string): string {
  return earlier === undefined ? text : `${earlier},${text}`;
}

function addSetting(text: string, earlier: readonly Setting[] = []): Setting[] {
  const [, name, value] = /^(\w+)=(.*)$/s.exec(text) ?? [];
  if (name === undefined || value === undefined) throw new InvalidArgumentError('Write it as name=value.');
  return [...earlier, [name, value]];
}
