import type { ColumnType } from '../column';
import type { ConversionOptions, Converter } from './convert';
import { isTemporal, toTemporal } from './convert-time';

type Rewrite = (text: string) => string;

const SUBSCRIPTS = /^\s*\[[^=]*=/;
const ARRAY_ITEM = /"([^"\\]*(?:\\.[^"\\]*)*)"?|[^{},"]+/gs;
const RANGE_BOUND = /"([^"\\]*(?:\\.[^"\\]*)*)"?|[^{},"()[\]]+/gs;
/** How PostgreSQL itself writes years before 1 and after 9999. They have one reading. */
const DISTANT_DATE = /^(?:\d{5,}-\d\d-\d\d|\d{4}-\d\d-\d\d.* BC$)/;

/** Text as one item within the text of an array or range. */
export function literalItem(text: string): string {
  return `"${text.replace(/["\\]/g, '\\$&')}"`;
}

/**
 * Puts the times within the text of an array or range through the rules of a time column. The server would
 * guess at `03/04/2026`, and drop an offset or a time of day that the type has no room for.
 */
export function timeSettler(
  from: ColumnType,
  to: ColumnType,
  options: ConversionOptions,
): Rewrite | undefined {
  if (isTemporal(to)) {
    const written = from.kind === 'spelled' ? from : ({ kind: 'text' } as const);
    const convert = toTemporal(written, to, { timeZone: options.timeZone }) as Converter;
    return (text) => (DISTANT_DATE.test(text) ? text : (convert(text) as string));
  }
  const inner = to.kind === 'array' ? to.element : to.kind === 'other' && to.bound;
  const settle = inner && timeSettler(from, inner, options);
  if (!settle) return undefined;
  const rewrite = to.kind === 'array' ? rewriteArrayItems : rewriteRangeBounds;
  return (text) => rewrite(text, settle);
}

/** Rewrites each item of `{a,b}` or `[0:1]={a,b}`. */
function rewriteArrayItems(literal: string, rewrite: Rewrite): string {
  const subscripts = SUBSCRIPTS.exec(literal)?.[0] ?? '';
  return subscripts + rewriteMatches(literal.slice(subscripts.length), ARRAY_ITEM, /^(?:null|)$/i, rewrite);
}

/** Rewrites each bound of `[a,b)` or `{[a,b),[c,d)}`. */
function rewriteRangeBounds(literal: string, rewrite: Rewrite): string {
  return rewriteMatches(literal, RANGE_BOUND, /^(?:empty|)$/i, rewrite);
}

function rewriteMatches(literal: string, item: RegExp, keyword: RegExp, rewrite: Rewrite): string {
  return literal.replace(item, (written, inQuotes: string | undefined) => {
    if (inQuotes === undefined && keyword.test(written.trim())) return written;
    return literalItem(rewrite((inQuotes ?? written.trim()).replace(/\\(.)/gs, '$1')));
  });
}
