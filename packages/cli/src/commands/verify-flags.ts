import { type Command, InvalidArgumentError, Option } from 'commander';
import { addToList } from '../flags';

export interface VerifyFlags {
  readonly from?: string;
  readonly to?: string;
  readonly tables?: string;
  readonly exclude?: string;
  readonly toSchema?: string;
  readonly timeZone?: string;
  readonly zeroDates?: 'REJECT' | 'NULL';
  readonly ignoreColumns?: string;
  readonly settle?: number;
  readonly method?: 'auto' | 'rows' | 'checksums';
  readonly repair?: boolean;
  readonly dryRun?: boolean;
  readonly show?: number;
  readonly json?: boolean;
}

const EXAMPLES = `
It exits with 0 if the two are equal, 4 if they differ, and 1 if a table could not be compared.

Examples:
  rowline verify --from mysql://localhost/shop --to postgres://localhost/shop
  rowline verify --from postgres://old/shop --to postgres://new/shop --tables 'sales.*' --repair
  rowline verify orders.yaml --json`;

export function withVerifyFlags(command: Command): Command {
  return command
    .argument('[dag.yaml]', 'a DAG file, whose sinks are compared with their sources')
    .optionsGroup('Two databases:')
    .addOption(new Option('--from <url>', 'the source').env('ROWLINE_FROM'))
    .addOption(new Option('--to <url>', 'its copy').env('ROWLINE_TO'))
    .option('--tables <patterns>', 'only these, such as orders,sales.* (default: all)', addToList)
    .option('--exclude <patterns>', 'not these', addToList)
    .option('--to-schema <name>', 'the schema that holds the copies')
    .option('--time-zone <zone>', 'of timestamps without one (default: UTC)')
    .addOption(
      new Option('--zero-dates <rule>', "NULL if MySQL's zero dates were copied as NULL").choices([
        'REJECT',
        'NULL',
      ]),
    )
    .optionsGroup('Comparison:')
    .option('--ignore-columns <names>', 'leave these out, as column or table.column', addToList)
    .option(
      '--settle <seconds>',
      'how long a difference must last (default: 10 if a job follows the source)',
      parseSeconds,
    )
    .addOption(
      new Option('--method <name>', 'read the rows, or checksums first (default: auto)').choices([
        'auto',
        'rows',
        'checksums',
      ]),
    )
    .option('--repair', 'write what differs, and compare again')
    .option('--dry-run', 'with --repair, say what would be written, and write nothing')
    .optionsGroup('Report:')
    .option(
      '--show <rows>',
      'list this many missing, extra and changed rows of a table (default: 10)',
      parseCount,
    )
    .option('--json', 'print the report as JSON')
    .addHelpText('after', EXAMPLES);
}

function parseSeconds(text: string): number {
  if (/^\d{1,6}(?:\.\d+)?s?$/.test(text)) return Number.parseFloat(text);
  throw new InvalidArgumentError('It is a number of seconds, such as 30.');
}

function parseCount(text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It is a whole number.');
}
