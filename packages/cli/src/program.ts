import { Command, CommanderError, Option } from 'commander';
import { version } from '../package.json';
import { check } from './commands/check';
import { copyDag } from './commands/copy';
import { isDatabase, withCopyFlags, withOptionalCopyFlags } from './commands/copy-flags';
import { namingFlags } from './commands/copy-messages';
import { type Invocation, runDag } from './commands/job';
import { namedJob } from './commands/named-job';
import { replayDag } from './commands/replay';
import { state } from './commands/state';
import { withSyncFlags } from './commands/sync-flags';
import { withVerifyFlags } from './commands/verify-flags';
import { loadDag } from './dag/load';
import { EXIT, type ExitCode } from './exit-code';
import { withIdentityFlags, withLogFlags, withRunFlags } from './flags';
import { reportFailure } from './output/failure';
import type { LogFlags } from './output/log';
import { openOutput } from './output/open-output';
import { hideUrlPasswords } from './output/text';
import { exitWhenFlushed, guardAgainstModules, stopSignal } from './process';

const DAG_FILE = ['<dag.yaml>', 'the DAG file'] as const;

const JOB_FILE = ['[dag.yaml]', 'the DAG file, unless flags describe the job'] as const;

const OVERVIEW = `
Examples:
  rowline sync --from mysql://localhost/shop --to postgres://localhost/shop
  rowline check orders.yaml
  rowline run orders.yaml --once
  rowline copy --from postgres://localhost/shop --query 'TABLE orders' --to -

Exit codes:
  0  everything read was written, or a streaming job was stopped cleanly
  1  failed, or a batch job was interrupted
  2  bad DAG or usage; nothing was written
  3  finished, with dead letters
  4  verify found differences`;

export function createProgram(): Command {
  const program = new Command('rowline')
    .description('Moves rows between SQL databases, TimescaleDB, files and standard streams.')
    .version(version)
    .addHelpText('after', OVERVIEW)
    .configureOutput({ outputError: (message, write) => write(hideUrlPasswords(message)) })
    .exitOverride();

  const run = program
    .command('run')
    .description('run a DAG file')
    .argument(...DAG_FILE);
  withLogFlags(withRunFlags(run)).action((file, flags) =>
    perform(flags, async (invocation) =>
      runDag(await loadDag(file, { once: flags.once ?? false }), flags, invocation),
    ),
  );

  const checking = program
    .command('check')
    .description('connect, write nothing, and report every problem')
    .argument(...DAG_FILE);
  withLogFlags(checking).action((file, flags) => perform(flags, (invocation) => check(file, invocation)));

  const copy = program.command('copy').description('copy rows without a DAG file');
  withLogFlags(withRunFlags(withCopyFlags(copy))).action((flags) =>
    perform(flags, async ({ output, signal }) =>
      runDag(await copyDag(flags), flags, { output: namingFlags(output, flags), signal }),
    ),
  );

  const sync = program.command('sync').description('copy a whole database: tables, rows, keys and sequences');
  withLogFlags(withSyncFlags(sync)).action((flags) =>
    perform(flags, async (invocation) =>
      flags.follow && isDatabase(flags.to)
        ? (await import('./commands/follow')).followDatabase(flags, invocation)
        : (await import('./commands/sync')).syncDatabases(flags, invocation),
    ),
  );

  const verify = program.command('verify').description('say whether a copy equals its source, and repair it');
  withLogFlags(withVerifyFlags(verify)).action((file, flags) =>
    perform(flags, async (invocation) =>
      (await import('./commands/verify')).verifyCommand(file, flags, invocation),
    ),
  );

  const replay = program
    .command('replay')
    .description('send dead letters to their sink again')
    .argument(...JOB_FILE)
    .option('--force', 'also send letters whose rows may have changed since');
  withLogFlags(withIdentityFlags(withOptionalCopyFlags(replay))).action((file, flags) =>
    perform(flags, async (invocation) => replayDag(await namedJob(file, flags), flags, invocation)),
  );

  addStateCommands(program.command('state').description("show or change a streaming job's position"));
  return program;
}

function addStateCommands(parent: Command): void {
  const subcommand = (name: string, description: string): Command => {
    const command = parent
      .command(name)
      .description(description)
      .argument(...JOB_FILE)
      .option('--source <id>', 'only the checkpoints of this source node')
      .option('--sink <id>', 'only the checkpoints of this sink node')
      .option('--follow', 'the job is that of sync --follow, with these --from, --to and --to-schema')
      .addOption(new Option('--to-schema <name>').hideHelp())
      .option('--json', 'print one JSON object for each checkpoint');
    return withLogFlags(withIdentityFlags(withOptionalCopyFlags(command)));
  };
  for (const [name, description] of [
    ['show', 'list the checkpoints'],
    ['reset', 'delete them, so that the next run starts from the beginning'],
    ['keep', 'keep their positions after the query or the target changed'],
  ] as const) {
    subcommand(name, description).action((file, flags) =>
      perform(flags, async (invocation) => state({ name }, await namedJob(file, flags), flags, invocation)),
    );
  }
  subcommand('set', 'make the next run start just after a watermark value')
    .argument('[value]', 'the last watermark value that counts as delivered; required')
    .action((first, second, flags, command: Command) => {
      const [file, value] = second === undefined ? [undefined, first] : [first, second];
      if (value === undefined || (file ?? flags.from) === undefined)
        command.error("error: missing required argument 'value'");
      return perform(flags, async (invocation) =>
        state({ name: 'set', value }, await namedJob(file, flags), flags, invocation),
      );
    });
}

async function perform(
  flags: LogFlags,
  command: (invocation: Invocation) => Promise<ExitCode>,
): Promise<never> {
  const output = await openOutput(flags);
  const fail = (error: unknown): ExitCode => reportFailure(output, error);
  guardAgainstModules((error) => exitWhenFlushed(fail(error)));
  return exitWhenFlushed(await command({ output, signal: stopSignal(output) }).catch(fail));
}

export async function main(): Promise<void> {
  // A failed write is reported by whoever made it. A reader that has left is no reason to crash.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  try {
    await createProgram().parseAsync();
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    await exitWhenFlushed(error.exitCode === 0 ? EXIT.ok : EXIT.badUsage);
  }
}
