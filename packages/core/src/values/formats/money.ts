import type { ColumnType, Currency } from '../../column';
import { respellNumber } from '../spelling';

const PLAIN_NUMBER = /^[+-]?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?$/;

/** The number in text that may have the currency's symbol, as `-$1,234.56` has. */
export function readAmount(text: string, from: ColumnType, currency: Currency): string {
  const symbol = currency.positive.replace(/[#+]/g, '').trim();
  const hasSymbol = symbol !== '' && text.includes(symbol);
  const bare = hasSymbol ? text.replace(symbol, '').replace(/\s/g, '') : text.trim();
  const own = { kind: 'spelled', decimalSeparator: currency.decimalSeparator === ',' ? ',' : '.' } as const;
  if (from.kind === 'spelled') return respellNumber(bare, hasSymbol && !from.decimalSeparator ? own : from);
  return !hasSymbol && PLAIN_NUMBER.test(bare) ? bare : respellNumber(bare, own);
}

/** A decimal with all the digits of its scale, as the server writes that amount. */
export function spellAmount(cell: string, currency: Currency): string {
  const isNegative = cell.startsWith('-');
  const [whole = '', fraction] = cell.slice(isNegative ? 1 : 0).split('.');
  const groupStarts = new RegExp(`\\B(?=(?:\\d{${currency.groupSize}})+$)`, 'g');
  const grouped = whole.replace(groupStarts, currency.groupSeparator);
  const digits = fraction ? grouped + currency.decimalSeparator + fraction : grouped;
  return (isNegative ? currency.negative : currency.positive).split('#').join(digits);
}
