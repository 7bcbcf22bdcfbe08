import type { EnumFormat, SetFormat, XmlFormat } from '../../column';
import { badValue, quoted } from '../../errors';
import type { Value } from '../../value';
import type { FormatRules } from '../convert/types';
import { cellText } from '../json';
import { arrayIn } from './structured';

const DYNAMIC = { kind: 'dynamic' } as const;

export const enumRules: FormatRules<EnumFormat> = {
  outOf: (_from, to) => (to.kind === 'json' ? { type: DYNAMIC, read: (cell) => cell } : undefined),
};

function memberText(item: Value): string {
  const text = item === null ? '' : cellText(item, DYNAMIC);
  if (text === '' || text.includes(',')) throw badValue(`${quoted(text)} cannot be a member of a set`);
  return text;
}

export const setRules: FormatRules<SetFormat> = {
  into(from, _to, _format, conversion) {
    if (from.kind !== 'array' && from.kind !== 'dynamic') return undefined;
    const asText = conversion.between(from, { kind: 'text' });
    return (cell) => arrayIn(cell)?.map(memberText).join() ?? asText(cell);
  },

  outOf(_from, to) {
    if (to.kind !== 'array' && to.kind !== 'json') return undefined;
    const read = (cell: Value): Value => (cell === '' ? [] : (cell as string).split(','));
    return { type: { kind: 'array', element: { kind: 'text', format: { name: 'enum' } } }, read };
  },
};

export const xmlRules: FormatRules<XmlFormat> = {
  outOf(_from, to) {
    if (to.kind === 'json') return { type: DYNAMIC, read: (cell) => cell };
    return to.kind === 'binary' ? { type: { kind: 'text' }, read: (cell) => cell } : undefined;
  },
};
