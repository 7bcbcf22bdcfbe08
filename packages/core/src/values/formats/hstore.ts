import type { HstoreFormat } from '../../column';
import type { Value } from '../../value';
import type { FormatRules } from '../convert/types';
import { cellText, jsonString } from '../json';
import { formatOf } from './portable-type';
import { quoteItem, unescapeItem } from './postgres-text';
import { objectIn } from './structured';

const PAIR = /"([^"\\]*(?:\\.[^"\\]*)*)"=>(?:NULL|"([^"\\]*(?:\\.[^"\\]*)*)")/gs;

function asJson(cell: Value): string {
  const members = Array.from((cell as string).matchAll(PAIR), ([, key = '', value]) => {
    const json = value === undefined ? 'null' : jsonString(unescapeItem(value));
    return `${jsonString(unescapeItem(key))}:${json}`;
  });
  return `{${members.join()}}`;
}

function pairText([key, value]: [string, Value]): string {
  return `${quoteItem(key)}=>${value === null ? 'NULL' : quoteItem(cellText(value, { kind: 'dynamic' }))}`;
}

export const hstoreRules: FormatRules<HstoreFormat> = {
  into(from, _to, _format, conversion) {
    // A composite value first becomes JSON.
    if (formatOf(from)?.name === 'composite') return undefined;
    const asText = conversion.between(from, { kind: 'text' });
    return (cell) => {
      const object = objectIn(cell);
      if (!object) return asText(cell);
      const pairs = Object.entries(object).filter(([, value]) => value !== undefined);
      return pairs.map(pairText).join(', ');
    };
  },

  outOf(_from, to) {
    const takesObjects = to.kind === 'json' || formatOf(to)?.name === 'composite';
    return takesObjects ? { type: { kind: 'json' }, read: asJson } : undefined;
  },
};
