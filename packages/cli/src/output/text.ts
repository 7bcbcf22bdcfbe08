import { RowlineError } from '@rowline/core';
import { standardOutput } from '@rowline/core/internal';

const URL_USER_PASSWORD = /(:\/\/[^\s:/]*:)\S*@/g;
const ORACLE_USER_PASSWORD = /(:thin:[^\s/@]+\/)\S*@/gi;
const PASSWORD_PROPERTY = /((?:password|pwd|token)=)(?:\{(?:[^}]|\}\})*\}|"[^"]*"|[^\s&;])+/gi;

/** For text that repeats what the user typed, where a URL may have been given in the wrong place. */
export function hideUrlPasswords(text: string): string {
  return text
    .replace(URL_USER_PASSWORD, '$1***@')
    .replace(ORACLE_USER_PASSWORD, '$1***@')
    .replace(PASSWORD_PROPERTY, '$1***');
}

/** Keeps text from rows and servers from acting as a terminal's control codes. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, '\uFFFD');
}

/** `toLocaleString` would load the ICU number data, which a short job can feel. */
export function grouped(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function duration(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  if (seconds < 1) return `${Math.round(ms)} ms`;
  if (seconds < 60) return `${(ms / 1000).toFixed(1)} s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60
    ? `${minutes} min ${seconds % 60} s`
    : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** Lines with their cells aligned in columns. */
export function aligned(rows: readonly (readonly string[])[]): string[] {
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}

/** For a command whose result is the text itself. */
export async function printLines(lines: readonly string[]): Promise<void> {
  const text = lines.map((line) => `${printable(line)}\n`).join('');
  const error = await new Promise<NodeJS.ErrnoException | null | undefined>((done) =>
    standardOutput().write(text, done),
  );
  if (error && error.code !== 'EPIPE') {
    throw new RowlineError('fatal', 'WRITE_FAILED', `cannot write the output: ${error.message}`);
  }
}
