import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { open, readFile } from 'node:fs/promises';
import { devNull } from 'node:os';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import type { Command } from '@rowline/testkit/servers';
import type { Lab } from './lab';
import { hasGnuTime } from './tools';

export interface Sample {
  readonly seconds: number;
  /** Of the process and its children, without the servers. */
  readonly cpuSeconds?: number;
  /** The largest resident set, in millions of bytes. */
  readonly peakMb?: number;
}

export interface Process extends Command {
  /** Files for the standard streams. */
  readonly stdin?: string;
  readonly stdout?: string;
  readonly exitCode?: number;
}

/** Times a process from its start to its exit. */
export async function measure(lab: Lab, command: Process): Promise<Sample> {
  // No run inherits the dirty pages of the one before it.
  for (const kind of ['postgres', 'timescale'] as const) await (await lab.database(kind)).query('CHECKPOINT');
  const usage = lab.newPath('usage');
  const { file, args } = hasGnuTime
    ? { file: '/usr/bin/time', args: ['-q', '-f', '%M %U %S', '-o', usage, command.file, ...command.args] }
    : command;
  const files = [await open(command.stdin ?? devNull), await open(command.stdout ?? devNull, 'w')];
  const start = performance.now();
  const child = spawn(file, args, { env: command.env, stdio: [...files.map(({ fd }) => fd), 'pipe'] });
  const [[code], errors] = await Promise.all([once(child, 'close'), text(child.stderr as Readable)]);
  const seconds = (performance.now() - start) / 1000;
  await Promise.all(files.map((handle) => handle.close()));
  if (code !== (command.exitCode ?? 0)) throw new Error(`Exit code ${code}:\n${errors.slice(-1500)}`);
  if (!hasGnuTime) return { seconds };
  const [kibibytes = 0, user = 0, system = 0] = (await readFile(usage, 'utf8')).split(' ').map(Number);
  return { seconds, cpuSeconds: user + system, peakMb: (kibibytes * 1024) / 1e6 };
}

/** The command for a Node program that holds Rowline, which is profiled on request. */
export function rowlineCommand(lab: Lab, args: string[], env?: NodeJS.ProcessEnv): Command {
  const profiling = lab.profileFolder ? ['--cpu-prof', `--cpu-prof-dir=${lab.profileFolder}`] : [];
  return { file: process.execPath, args: [...profiling, ...args], env: { ...process.env, ...env } };
}
