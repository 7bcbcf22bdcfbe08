import type { ColumnType, Format } from '../../column';

export function formatOf(type: ColumnType): Format | undefined {
  return 'format' in type ? type.format : undefined;
}

/**
 * The type to give a new column in a database that lacks the source's own. Bytes that only the source can read
 * become something that anyone can: a vector an array, and geometry or a path its standard text.
 */
export function portableType(type: ColumnType): ColumnType {
  if (type.kind !== 'binary' || !type.format) return type;
  if (type.format.name === 'vector') return { kind: 'array', element: { kind: 'float', bits: 32 } };
  return { kind: 'text' };
}
