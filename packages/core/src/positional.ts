import type { Column } from './column';

const POSITIONAL_NAME = /^column([1-9]\d*)$/;

/** The name of a cell that has none: `column1` for the first. */
export function positionalName(index: number): string {
  return `column${index + 1}`;
}

/** The place, from 0, of a column that is to be matched by its place and not by its name. */
export function positionOf({ name, type }: Column): number | undefined {
  const number = type.kind === 'spelled' && type.isPositional ? POSITIONAL_NAME.exec(name)?.[1] : undefined;
  return number === undefined ? undefined : Number(number) - 1;
}
