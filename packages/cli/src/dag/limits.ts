/** What a DAG file may hold. Past any of these it is refused. */
export const LIMITS = {
  bytes: 1024 * 1024,
  depth: 32,
  aliases: 2000,
  /** With each alias written out in full. */
  values: 100_000,
} as const;
