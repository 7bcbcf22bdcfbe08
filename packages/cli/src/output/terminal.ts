import type { WriteStream } from 'node:tty';
import { styleText } from 'node:util';
import type { RunningJob } from '@rowline/runner';
import type { LogLevel, Output } from './log';
import { ProgressMeter } from './progress';
import { printable } from './text';

const REDRAW_MS = 200;
const CLEAR_LINE = '\r\u001B[K';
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
    stream.write(`${progress && CLEAR_LINE}${label}${printable(message)}\n${progress}`);
  };
  const logAt = (level: LogLevel) => (fields: object, message: string) => {
    if (shows(level)) say(level, fields, `${message}${fieldsText(fields)}`);
  };
  const draw = (line: string): void => {
    // A line that wraps cannot be cleared. Some terminals report no width.
    const fitted = printable(line)
      .replace(/\s/g, ' ')
      .slice(0, (stream.columns || 80) - 1);
    if (fitted !== progress) stream.write(`${CLEAR_LINE}${fitted}`);
    progress = fitted;
  };
  const follow = (job: RunningJob): void => {
    const meter = new ProgressMeter();
    const timer = setInterval(() => draw(meter.line(job.progress())), REDRAW_MS);
    void job.result.finally(() => {
      clearInterval(timer);
      draw('');
    });
  };

  return {
    log: { debug: logAt('debug'), info: logAt('info'), warn: logAt('warn'), error: logAt('error') },
    say,
    follow: stream.isTTY && process.env.TERM !== 'dumb' && shows('info') ? follow : undefined,
  };
}

function fieldsText(fields: object): string {
  const pairs = Object.entries(fields)
    .filter(([, value]) => value !== undefined && value !== '')
    .map(([name, value]) => `${name}=${typeof value === 'object' ? JSON.stringify(value) : value}`);
  return pairs.length > 0 ? `  (${pairs.join(' ')})` : '';
}
