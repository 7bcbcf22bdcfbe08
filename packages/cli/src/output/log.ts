import type { Logger } from '@rowline/core';
import type { RunningJob } from '@rowline/runner';

export const LOG_LEVELS = ['debug', 'info', 'warn', 'error'] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

export interface LogFlags {
  readonly logLevel: LogLevel;
  readonly logFormat?: 'text' | 'json';
}

/** All that the command says on standard error. */
export interface Output {
  readonly log: Logger;
  /** The command's own message, which stands alone: `fields` only repeat it, for programs. */
  say(level: LogLevel, fields: object, message: string): void;
  /** Shows the job's progress until it ends, where that can be done. */
  follow?(job: RunningJob): void;
  /** Keeps these lines up to date below the messages, where that can be done. Gives the way to end that. */
  show?(lines: () => readonly string[]): () => void;
}
