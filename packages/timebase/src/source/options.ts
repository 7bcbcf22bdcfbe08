import { LONGEST_WAIT_MS, parseTimestamp } from '@rowline/core/internal';
import { z } from 'zod';
import { urlProblem } from '../client/transport';
import { millisOf } from '../millis';

export const DEFAULT_LOOKBACK_MS = 1000;
export const DEFAULT_POLL_INTERVAL_MS = 1000;

/** Milliseconds since 1970, rounded down. Text with no offset is in UTC. */
export function epochMillis(time: number | string): number | undefined {
  if (typeof time === 'number') return time;
  try {
    const parsed = parseTimestamp(time);
    return parsed && millisOf(parsed);
  } catch {
    // A day that does not exist is a bad option here, not a bad row.
    return undefined;
  }
}

function isBefore(left: number | string | undefined, right: number | string | undefined): boolean {
  if (left === undefined || right === undefined) return false;
  return Number(epochMillis(left)) < Number(epochMillis(right));
}

const time = z
  .union([z.int(), z.string()])
  .refine((value) => epochMillis(value) !== undefined, 'must be an ISO 8601 time or milliseconds since 1970');

export const timebaseSourceOptions = z
  .strictObject({
    url: z
      .string()
      .superRefine((url, context) => {
        const message = urlProblem(url);
        if (message) context.addIssue({ code: 'custom', message });
      })
      .describe('The HTTP port of the server, such as `http://localhost:8011`; `https:` for TLS.'),
    credentials: z
      .strictObject({ username: z.string(), password: z.string().optional() })
      .optional()
      .describe('For HTTP Basic authentication.'),
    caFile: z
      .string()
      .min(1)
      .optional()
      .describe("A PEM file of certificates to trust in place of Node's own."),
    stream: z.string().min(1).describe('The key of the stream. Letter case matters.'),
    live: z
      .boolean()
      .default(true)
      .describe('Keep a position and wait for new messages. With `false`, read what is stored and end.'),
    from: time.optional().describe('The first millisecond to read: ISO 8601, or milliseconds since 1970.'),
    to: time.optional().describe('The last millisecond to read. Needs `live: false`.'),
    lookbackMs: z
      .int()
      .min(0)
      .default(DEFAULT_LOOKBACK_MS)
      .describe(
        'How far before the newest message a new cursor starts. Symbols that lag further are read by separate cursors.',
      ),
    pollIntervalMs: z
      .int()
      .min(10)
      .max(LONGEST_WAIT_MS)
      .default(DEFAULT_POLL_INTERVAL_MS)
      .describe('How often a quiet stream is checked for a new schema and for removed messages.'),
    timeoutMs: z
      .int()
      .min(1)
      .max(LONGEST_WAIT_MS)
      .default(30_000)
      .describe('How long the server may stay silent. An idle cursor pings every 5 to 10 seconds.'),
  })
  .refine(({ live, to }) => !live || to === undefined, { path: ['to'], message: 'needs "live: false"' })
  .refine(({ from, to }) => !isBefore(to, from), { path: ['to'], message: 'is before "from"' });

export type TimebaseSourceOptions = z.input<typeof timebaseSourceOptions>;
