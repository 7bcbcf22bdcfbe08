import { Command, InvalidArgumentError, Option } from 'commander';
import { groups } from './workloads';

export interface Options {
  readonly only?: readonly string[];
  readonly rows: number;
  readonly repeats?: number;
  readonly peers: boolean;
  readonly profile?: boolean;
  readonly write?: boolean;
}

/** Fewer would leave the workloads with 1% bad rows without any. */
const LEAST_ROWS = 400;

const atLeast =
  (least: number) =>
  (text: string): number => {
    if (Number.isSafeInteger(Number(text)) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Give a whole number, ${least} or more.`);
  };

const catalogue = groups.map(({ name, workloads }) => [name, ...workloads.map((workload) => workload.name)]);
const listing = catalogue.map(([group, ...names]) => `  ${group}: ${names.join(', ')}`).join('\n');

function parseNames(text: string): string[] {
  const names = text.split(',');
  const unknown = names.find((name) => !catalogue.flat().includes(name));
  if (unknown === undefined) return names;
  throw new InvalidArgumentError(`There is no "${unknown}" among:\n${listing}`);
}

export function parseOptions(): Options {
  return new Command('pnpm bench')
    .description('Times Rowline beside its peers, and checks the target after every run.')
    .option('--only <names>', 'workloads or groups, separated by commas', parseNames)
    .option(
      '--rows <count>',
      'rows of a headline workload; the others scale with it',
      atLeast(LEAST_ROWS),
      1e6,
    )
    .option(
      '--repeats <count>',
      'runs to take the median of (default: 3 for the headline, mostly 1 elsewhere)',
      atLeast(1),
    )
    .option('--no-peers', 'run Rowline alone')
    .option('--profile', "profile Rowline's first run of each workload, and print its busiest functions")
    .addOption(
      new Option('--write', 'put the figures of each whole group into docs/performance.md').conflicts([
        'profile',
        'peers',
      ]),
    )
    .addHelpText('after', `\nGroups and their workloads:\n${listing}`)
    .parse()
    .opts<Options>();
}
