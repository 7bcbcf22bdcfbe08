import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';

export interface Command {
  file: string;
  args: string[];
  env?: NodeJS.ProcessEnv;
}

export interface ProgramResult {
  code: number | null;
  stdout: string;
  stderr: string;
}

export async function run({ file, args, env }: Command, input?: string | Uint8Array): Promise<ProgramResult> {
  const child = spawn(file, args, { env });
  // A program may exit without reading its input; its exit code tells what happened.
  child.stdin.on('error', () => {}).end(input);
  const [[code], stdout, stderr] = await Promise.all([
    once(child, 'close'),
    text(child.stdout),
    text(child.stderr),
  ]);
  return { code, stdout, stderr };
}

/** Runs a program that has to succeed, and gives its output. */
export async function mustRun(command: Command): Promise<string> {
  const { code, stdout, stderr } = await run(command);
  if (code === 0) return stdout;
  const line = [command.file, ...command.args].join(' ');
  throw new Error(`${line} ended with code ${code}:\n${(stdout + stderr).slice(-2000)}`);
}

export function succeeds(file: string, ...args: string[]): Promise<boolean> {
  return run({ file, args }).then(
    ({ code }) => code === 0,
    () => false,
  );
}
