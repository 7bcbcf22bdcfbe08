import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished, vi } from 'vitest';

/** The built command. Build the workspace first. */
export const ROWLINE = fileURLToPath(new URL('../../bin/rowline.js', import.meta.url));

export interface CommandOptions {
  readonly env?: Record<string, string>;
  /** Written to standard input, which is then closed. Otherwise it stays open. */
  readonly input?: string | Buffer;
}

/** A run of the built command. It is killed when the test ends. */
class RunningCommand {
  readonly child: ChildProcessWithoutNullStreams;
  readonly ended: Promise<this>;
  stdout = '';
  stderr = '';
  code: number | null = null;

  constructor(args: readonly string[], cwd: string, { env, input }: CommandOptions) {
    this.child = spawn(process.execPath, [ROWLINE, ...args], { cwd, env: { ...process.env, ...env } });
    for (const name of ['stdout', 'stderr'] as const) {
      this.child[name].setEncoding('utf8').on('data', (text) => {
        this[name] += text;
      });
    }
    // The command may rightly end without reading it all.
    this.child.stdin.on('error', () => {});
    if (input !== undefined) this.child.stdin.end(input);
    this.ended = new Promise((resolve) => {
      this.child.on('close', (code) => resolve(Object.assign(this, { code })));
    });
    onTestFinished(async () => {
      this.child.kill('SIGKILL');
      await this.ended;
    });
  }

  /** Standard output, as JSON lines. */
  get records() {
    return jsonLines(this.stdout);
  }

  /** Standard error, as JSON lines. Throws on any other line, such as a stack trace. */
  get logs() {
    return jsonLines(this.stderr);
  }

  get errors(): string[] {
    return this.logs.filter(({ level }) => level === 'error').map(({ msg }) => msg);
  }

  /** Waits until `probe` gives something truthy, and gives that. */
  until<Found>(probe: (command: this) => Found) {
    return vi.waitUntil(() => probe(this), { timeout: 30_000, interval: 20 });
  }

  stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<this> {
    this.child.kill(signal);
    return this.ended;
  }
}

/** A folder to run the command in, removed when the test ends. A file given as an object is written as JSON. */
export function workspace(files: Record<string, string | Buffer | object> = {}) {
  const dir = mkdtempSync(join(tmpdir(), 'rowline-'));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  const write = (name: string, content: string | Buffer | object): string => {
    const path = join(dir, name);
    const isText = typeof content === 'string' || Buffer.isBuffer(content);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, isText ? content : JSON.stringify(content, null, 2));
    return path;
  };
  for (const [name, content] of Object.entries(files)) write(name, content);
  const start = (args: readonly string[], options: CommandOptions = {}) =>
    new RunningCommand(args, dir, options);
  return { dir, write, start, run: (...given: Parameters<typeof start>) => start(...given).ended };
}

function jsonLines(text: string) {
  // The last piece is empty, or a line that is still arriving.
  return text
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));
}
