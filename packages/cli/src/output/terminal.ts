import type { WriteStream } from 'node:tty';
import { styleText } from 'node:util';
import type { RunningJob } from '@rowline/runner';
import type { LogLevel, Output } from './log';
import { ProgressMeter } from './progress';
import { printable } from './text';

const REDRAW_MS = 200;
const CLEAR_LINE = '\r\u001B[K';
const LINE_UP = '\u001B[A';
const LEVELS = {
  debug: { rank: 0, prefix: 'debug: ', colour: 'gray' },
  info: { rank: 1, prefix: '', colour: 'reset' },
  warn: { rank: 2, prefix: 'warning: ', colour: 'yellow' },
  error: { rank: 3, prefix: 'error: ', colour: 'red' },
} as const;

/** Lines for people, above a progress line that redraws itself if the stream is a terminal. */
export function terminalOutput(stream: WriteStream, least: LogLevel): Output {
  const shows = (level: LogLevel): boolean => LEVELS[level].rank >= LEVELS[least].rank;
  const colourful = stream.isTTY && stream.hasColors();
  let progress = '';

  const say: Output['say'] = (level, _fields, message) => {
    if (!shows(level)) return;
    const { prefix, colour } = LEVELS[level];
    const label = colourful && prefix ? styleText(colour, prefix) : prefix;
    stream.write(`${progress && erase(progress)}${label}${printable(message)}\n${progress}`);
  };
  const logAt = (level: LogLevel) => (fields: object, message: string) => {
    if (shows(level)) say(level, fields, `${message}${fieldsText(fields)}`);
  };
  const draw = (lines: readonly string[]): void => {
    // A line that wraps cannot be cleared. Some terminals report no width.
    const fit = (line: string): string =>
      printable(line)
        .replace(/\s/g, ' ')
        .slice(0, (stream.columns || 80) - 1);
    const fitted = lines
      .slice(-(stream.rows || lines.length))
      .map(fit)
      .join('\n');
    if (fitted !== progress) stream.write(`${erase(progress)}${fitted}`);
    progress = fitted;
  };
  const show = (lines: () => readonly string[]): (() => void) => {
    const timer = setInterval(() => draw(lines()), REDRAW_MS);
    return () => {
      clearInterval(timer);
      draw([]);
    };
  };
  const follow = (job: RunningJob): void => {
    const meter = new ProgressMeter();
    void job.result.finally(show(() => [meter.line(job.progress())]));
  };
  const redraws = stream.isTTY && process.env.TERM !== 'dumb' && shows('info');

  return {
    log: { debug: logAt('debug'), info: logAt('info'), warn: logAt('warn'), error: logAt('error') },
    say,
    follow: redraws ? follow : undefined,
    show: redraws ? show : undefined,
  };
}

function erase(text: string): string {
  return text.split('\n').fill(CLEAR_LINE).join(LINE_UP);
}

function fieldsText(fields: object): string {
  const pairs = Object.entries(fields)
    .filter(([, value]) => value !== undefined && value !== '')
    .map(([name, value]) => `${name}=${typeof value === 'object' ? JSON.stringify(value) : value}`);
  return pairs.length > 0 ? `  (${pairs.join(' ')})` : '';
}
