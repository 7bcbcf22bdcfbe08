import type { StreamInfo } from '@rowline/timebase';

/** TimeBase's own log of events, which only its exact key selects. */
const SYSTEM_STREAM = 'events#';

/** An entry of TIMEBASE_STREAMS_FOR_REPLICATION: a key, or with `pattern` any number of streams. */
export interface Selector {
  readonly text: string;
  readonly pattern?: RegExp;
}

/** `undefined` for a malformed pattern. As in the Java replicator, a pattern may hold groups and classes. */
export function selectorOf(text: string): Selector | undefined {
  if (!/[*?.]/.test(text)) return { text };
  const source = text.replace(/[\\.]/g, '\\$&').replace(/\*+/g, '.*').replaceAll('?', '.');
  try {
    return { text, pattern: new RegExp(`^(?:${source})$`, 's') };
  } catch {
    return undefined;
  }
}

export function selects({ text, pattern }: Selector, { key, name }: StreamInfo): boolean {
  if (text === key) return true;
  return pattern !== undefined && key !== SYSTEM_STREAM && (pattern.test(name) || pattern.test(key));
}

/** The keys to replicate. A plain key counts even if no such stream exists, so that its absence is reported. */
export function selectedKeys(selectors: readonly Selector[], streams: readonly StreamInfo[]): Set<string> {
  return new Set(
    selectors.flatMap((selector) => {
      if (!selector.pattern) return selector.text;
      return streams.filter((stream) => selects(selector, stream)).map(({ key }) => key);
    }),
  );
}
