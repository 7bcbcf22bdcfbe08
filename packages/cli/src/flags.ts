import type { Shard } from '@rowline/core';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { LOG_LEVELS } from './output/log';

export function withLogFlags(command: Command): Command {
  return command
    .optionsGroup('Logging:')
    .addOption(
      new Option('--log-level <level>', 'the least that is logged')
        .choices(LOG_LEVELS)
        .default('info')
        .env('ROWLINE_LOG_LEVEL'),
    )
    .addOption(
      new Option('--log-format <format>', 'text on a terminal and json elsewhere, unless given')
        .choices(['text', 'json'])
        .env('ROWLINE_LOG_FORMAT'),
    );
}

/** The flags that find a job's checkpoints and dead letters. */
export function withIdentityFlags(command: Command): Command {
  return command
    .optionsGroup('Job:')
    .option('--job-id <name>', "names the job's checkpoints and dead letters", notEmpty)
    .addOption(
      new Option('--state-dir <folder>', 'for local checkpoints and dead letters (default: .rowline)')
        .argParser(notEmpty)
        .env('ROWLINE_STATE_DIR'),
    )
    .option('--shard <i/n>', 'only share i of n, from 0, split on partitionColumn', parseShard);
}

export function withRunFlags(command: Command): Command {
  return withMetricsFlags(
    withIdentityFlags(command).option('--once', 'a streaming source catches up and exits'),
  );
}

export function withMetricsFlags(command: Command): Command {
  return command
    .optionsGroup('Metrics:')
    .option('--metrics-port <port>', 'serve /metrics and /health; 0 picks a free port', parsePort)
    .option('--metrics-host <address>', 'the address to serve them on (default: 127.0.0.1)', notEmpty);
}

/** A flag that is given twice must not lose its first list. */
export function addToList(text: string, earlier: string | undefined): string {
  return earlier === undefined ? text : `${earlier},${text}`;
}

// An unset shell variable must not quietly name another job, or open the metrics to every address.
function notEmpty(text: string): string {
  if (text === '') throw new InvalidArgumentError('It must not be empty.');
  return text;
}

function parseShard(text: string): Shard {
  const [, index, count] = /^(\d{1,6})\/(\d{1,6})$/.exec(text)?.map(Number) ?? [];
  if (index !== undefined && count !== undefined && index < count) return { index, count };
  throw new InvalidArgumentError('Shards count from 0, so the four of a job are 0/4, 1/4, 2/4 and 3/4.');
}

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('A port is a number from 0 to 65535.');
}
