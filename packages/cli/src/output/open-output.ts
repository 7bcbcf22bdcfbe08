import { jsonLogger } from '@rowline/runner';
import type { LogFlags, LogLevel, Output } from './log';
import { terminalOutput } from './terminal';
import { hideUrlPasswords } from './text';

export async function openOutput({ logLevel, logFormat }: LogFlags): Promise<Output> {
  const format = logFormat ?? (process.stderr.isTTY ? 'text' : 'json');
  const output = format === 'text' ? terminalOutput(process.stderr, logLevel) : await jsonOutput(logLevel);
  return { ...output, say: (level, fields, message) => output.say(level, fields, hideUrlPasswords(message)) };
}

async function jsonOutput(level: LogLevel): Promise<Output> {
  const log = await jsonLogger(level);
  return { log, say: (severity, fields, message) => log[severity](fields, message) };
}
