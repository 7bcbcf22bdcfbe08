import type { Lexicon } from '../../dialect';
import type { Token } from '../../query/tokenize';

const ESCAPES: Readonly<Record<string, string>> = { 0: '\0', b: '\b', n: '\n', r: '\r', t: '\t', Z: '\x1a' };

/** A name without its quotes, if it has any. */
export function nameOf({ kind, text }: Token): string {
  if (kind !== 'name') return text;
  const closer = text.slice(-1);
  return text.slice(1, -1).replaceAll(closer + closer, closer);
}

/** What a string in a catalogue's SQL stands for. */
export function textValueOf({ text }: Token, lexicon: Lexicon): string {
  const hasEscapes = lexicon.backslashEscapes || /^e/i.test(text);
  const inner = text.slice(text.indexOf("'") + 1, -1);
  if (!hasEscapes) return inner.replaceAll("''", "'");
  return inner.replace(/''|\\(.)/gs, (_, escaped?: string) =>
    escaped ? (ESCAPES[escaped] ?? escaped) : "'",
  );
}
