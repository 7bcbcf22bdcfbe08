import type { ColumnType } from '../column';
import type { Value } from '../value';
import { spellAmount } from './formats/money';
import { cellText } from './json';
import { floatText, shortestFloat32, storedFloat } from './number';

/**
 * The text of a cell that checkpoints hash, and which must therefore be the same in every release. It is that
 * of `cellText`, except that money is in the server's spelling and a fixed-point float is the stored float.
 */
export function stableText(cell: Value, type: ColumnType): string {
  if (type.kind === 'decimal' && type.currency) return spellAmount(cell as string, type.currency);
  if (type.kind === 'float' && type.fixedPoint) {
    const stored = storedFloat(cell as number, type);
    return floatText(type.fixedPoint.storedBits === 32 ? shortestFloat32(stored) : stored);
  }
  if (type.kind !== 'array' || !Array.isArray(cell) || !('currency' in type.element))
    return cellText(cell, type);
  const spelled = (item: Value): Value => {
    if (Array.isArray(item)) return item.map(spelled);
    return item === null ? null : stableText(item, type.element);
  };
  return JSON.stringify(spelled(cell));
}
