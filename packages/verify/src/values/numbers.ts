import { type DecimalType, type FloatType, plainDecimal } from '@rowline/core';
import { floatText, isNonFiniteText, roundDecimal, storedFloat } from '@rowline/core/internal';

/** Plain notation with no sign on a zero. */
function unsignedZero(text: string): string {
  return /^-[0.]*$/.test(text) ? text.slice(1) : text;
}

function withoutTrailingZeros(text: string): string {
  if (!text.includes('.')) return unsignedZero(text);
  let end = text.length;
  while (text[end - 1] === '0') end--;
  return unsignedZero(text.slice(0, text[end - 1] === '.' ? end - 1 : end));
}

/** Such a column stores 1.0 and 1.00 as they were written, and shows them so. */
export function keepsScale({ precision, finiteOnly }: DecimalType): boolean {
  return precision === undefined && !finiteOnly;
}

export function decimalForm(type: DecimalType): (text: string) => string {
  if (keepsScale(type)) return unsignedZero;
  if (type.precision === undefined) return withoutTrailingZeros;
  const { scale = 0 } = type;
  if (scale >= 0) return (text) => withoutTrailingZeros(roundDecimal(text, type));
  return (text) => {
    if (isNonFiniteText(text)) return text;
    const units = roundDecimal(plainDecimal(`${text}e${scale}`), { kind: 'decimal' });
    return withoutTrailingZeros(plainDecimal(`${units}e${-scale}`));
  };
}

export function floatForm(type: FloatType): (value: number) => string {
  const { fixedPoint } = type;
  if (!fixedPoint) return (value) => floatText(storedFloat(value, type));
  const unitsInOne = Number(`1e${fixedPoint.scale}`);
  return (value) => {
    // Such a column rounds the fraction apart, with halves to even, and adds it back.
    const whole = Math.floor(value);
    const units = (value - whole) * unitsInOne;
    const rounded = whole + (units % 2 === 0.5 ? Math.floor(units) : Math.round(units)) / unitsInOne;
    return floatText(fixedPoint.storedBits === 32 ? Math.fround(rounded) : rounded);
  };
}
