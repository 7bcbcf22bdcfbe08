import { type Command, InvalidArgumentError, Option } from 'commander';
import { addToList, withMetricsFlags } from '../flags';
import type { RunFlags } from './job';

export interface SyncFlags extends RunFlags {
  readonly follow?: boolean;
  readonly reload?: string;
  readonly deletedColumn?: string;
  readonly ignoreCascades?: boolean;
  readonly from: string;
  readonly to: string;
  readonly tables?: string;
  readonly exclude?: string;
  readonly toSchema?: string;
  readonly dryRun?: boolean;
  readonly overwrite?: boolean;
  readonly type?: Readonly<Record<string, string>>;
  readonly columnType?: Readonly<Record<string, string>>;
  readonly fireTriggers?: boolean;
  readonly parallel?: number;
  readonly timeZone?: string;
  readonly zeroDates?: 'REJECT' | 'NULL';
  readonly toFormat?: string;
}

const EXAMPLES = `
A URL in ROWLINE_FROM or ROWLINE_TO keeps its password out of the process list.

Examples:
  rowline sync --from postgres://localhost/shop --to mysql://localhost/shop --follow
  rowline sync --from mysql://localhost/shop --to postgres://localhost/shop
  rowline sync --from mysql://localhost/shop --to postgres://localhost/shop \\
    --tables 'orders,order_*' --type 'tinyint(1)=boolean' --dry-run`;

export function withSyncFlags(command: Command): Command {
  command
    .addOption(new Option('--from <url>', 'the database to copy').env('ROWLINE_FROM').makeOptionMandatory())
    .addOption(
      new Option('--to <url>', 'the database to copy it into, or a folder')
        .env('ROWLINE_TO')
        .makeOptionMandatory(),
    )
    .option('--to-format <ending>', 'for a folder: parquet (the default), csv, jsonl, csv.gz and so on')
    .option('--dry-run', 'print the plan and its DDL, and write nothing')
    .option('--overwrite', 'replace the rows of tables that have some')
    .option('--fire-triggers', "leave the target's triggers on during the load")
    .option('--parallel <count>', 'the tables to copy side by side (default: 4)', Number)
    .optionsGroup('Tables:')
    .option('--tables <patterns>', 'only these, such as orders,sales.*', addToList)
    .option('--exclude <patterns>', 'all but these', addToList)
    .option('--to-schema <name>', 'put every table in this schema of the target')
    .optionsGroup('Types:')
    .option('--type <source=target>', "the target's type for the columns of a source type", addType)
    .option('--column-type <table.column=type>', "the target's type for one column", addType)
    .option('--time-zone <zone>', 'of timestamps without one (default: UTC)')
    .addOption(
      new Option('--zero-dates <action>', "for MySQL's 0000-00-00 (default: REJECT)").choices([
        'REJECT',
        'NULL',
      ]),
    )
    .optionsGroup('Following:')
    .option('--follow', "after the load, keep the target in step from the source's log")
    .option('--once', 'catch up and exit')
    .option('--reload <patterns>', "copy these tables again first; '*' also starts the log afresh", addToList)
    .option('--deleted-column <name>', 'keep deleted rows, and put the time of the delete in this column')
    .option('--ignore-cascades', 'follow MySQL tables without the cascades of parents that are left out')
    .option('--job-id <name>', 'tells apart two jobs between the same databases');
  return withMetricsFlags(command).hook('preAction', refuseWithoutFollow).addHelpText('after', EXAMPLES);
}

function refuseWithoutFollow(command: Command): void {
  const stray = command.options.find(
    (option) =>
      ['Following:', 'Metrics:'].includes(option.helpGroupHeading ?? '') &&
      command.getOptionValueSource(option.attributeName()) === 'cli',
  );
  if (stray && !command.getOptionValue('follow')) command.error(`error: ${stray.long} needs --follow`);
}

function addType(text: string, earlier: SyncFlags['type']): SyncFlags['type'] {
  const [, name, type] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (name === undefined || type === undefined) throw new InvalidArgumentError('Write it as name=type.');
  return { ...earlier, [name.trim()]: type };
}
