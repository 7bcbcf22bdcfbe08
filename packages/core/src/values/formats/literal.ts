import type { ColumnType } from '../../column';
import { isTemporal } from '../convert/times';
import type { Conversion } from '../convert/types';
import { formatOf } from './portable-type';
import { postgresText, quoteItem, unescapeItem, withoutEra } from './postgres-text';

type Rewrite = (text: string) => string;

const SUBSCRIPTS = /^\s*\[[^=]*=/;
const ARRAY_ITEM = /"([^"\\]*(?:\\.[^"\\]*)*)"?|[^{},"]+/gs;
const RANGE_BOUND = /"([^"\\]*(?:\\.[^"\\]*)*)"?|[^{},"()[\]]+/gs;

/**
 * Puts the values within the text of an array, range or composite value through the rules of their own types.
 * The server would guess at `03/04/2026`, and drop an offset or a time of day that the type has no room for.
 * Gives nothing where the server reads the text in only one way.
 */
export function literalRewriter(
  from: ColumnType,
  to: ColumnType,
  conversion: Conversion,
): Rewrite | undefined {
  if (to.kind === 'array') {
    const rewrite = literalRewriter(from, to.element, conversion);
    return rewrite && ((text) => rewriteArrayItems(text, rewrite));
  }
  if (to.kind === 'other' && to.bound) {
    const rewrite = literalRewriter(from, to.bound, conversion);
    return rewrite && ((text) => rewriteRangeBounds(text, rewrite));
  }
  const hasRules = isTemporal(to) || 'currency' in to || (to.kind === 'other' && formatOf(to));
  if (!hasRules) return undefined;
  const convert = conversion.between(from.kind === 'spelled' ? from : { kind: 'text' }, to);
  return (text) => {
    const cell = convert(isTemporal(to) ? withoutEra(text) : text);
    // Text that has no value, such as a zero date, is left for the server to refuse.
    return cell === null ? text : postgresText(cell, to);
  };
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
    return quoteItem(rewrite(unescapeItem(inQuotes ?? written.trim())));
  });
}
