type Rewrite = (item: string) => string;

const SUBSCRIPTS = /^\s*\[[^=]*=/;
const ARRAY_ITEM = /"([^"\\]*(?:\\.[^"\\]*)*)"?|[^{},"]+/gs;
const RANGE_BOUND = /"([^"\\]*(?:\\.[^"\\]*)*)"?|[^{},"()[\]]+/gs;

/** Rewrites each item of `{a,b}` or `[0:1]={a,b}`. */
export function rewriteArrayItems(literal: string, rewrite: Rewrite): string {
  const subscripts = SUBSCRIPTS.exec(literal)?.[0] ?? '';
  return subscripts + rewriteMatches(literal.slice(subscripts.length), ARRAY_ITEM, /^(?:null|)$/i, rewrite);
}

/** Rewrites each bound of `[a,b)` or `{[a,b),[c,d)}`. */
export function rewriteRangeBounds(literal: string, rewrite: Rewrite): string {
  return rewriteMatches(literal, RANGE_BOUND, /^(?:empty|)$/i, rewrite);
}

function rewriteMatches(literal: string, item: RegExp, keyword: RegExp, rewrite: Rewrite): string {
  return literal.replace(item, (written, inQuotes: string | undefined) => {
    if (inQuotes === undefined && keyword.test(written.trim())) return written;
    const text = (inQuotes ?? written.trim()).replace(/\\(.)/gs, '$1');
    return `"${rewrite(text).replace(/["\\]/g, '\\$&')}"`;
  });
}
