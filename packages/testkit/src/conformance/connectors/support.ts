import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { NodeContext } from '@rowline/core';
import type { JobOptions } from '@rowline/runner';
import { onTestFinished } from 'vitest';
import { log } from '../quiet';

export const SUITE_OPTIONS = { timeout: 60_000 };

export function contextOf(signal: AbortSignal = new AbortController().signal): NodeContext {
  return { log, signal };
}

/** Options for runs that share their checkpoints, end once they have caught up, and retry at once. */
export function jobOptions(): JobOptions {
  const stateDir = mkdtempSync(join(tmpdir(), 'rowline-state-'));
  onTestFinished(() => rmSync(stateDir, { recursive: true, force: true }));
  return { stateDir, log, once: true, timing: { firstRetryMs: 1 } };
}

/** The whole numbers from `first` to `last`. */
export function range(first: number, last: number): number[] {
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}

export function sorted(ids: readonly number[]): number[] {
  return ids.toSorted((first, second) => first - second);
}
