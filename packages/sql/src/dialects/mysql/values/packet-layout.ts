import type { ColumnType } from '@rowline/core';

/** Rows of the binary protocol, one packet after another. */
export const PACKET_FORMAT = 'mysql-binary-packets';
/** A packet's header, then the byte that marks a row. */
export const ROW_PREFIX = 5;
/** The bitmap of NULLs starts with two unused bits. */
export const FIRST_NULL_BIT = 2;

export const bitmapBytesFor = (columns: number): number => (columns + FIRST_NULL_BIT + 7) >> 3;

/** Equal names mean that equal bytes are equal values. Instants are readings of clocks `zoneOffset` ahead of UTC. */
export function wireTypeOf(type: ColumnType, zoneOffset: number): string {
  return `${type.kind === 'timestamptz' ? zoneOffset : 0} ${JSON.stringify(type)}`;
}

export function zoneOffsetOf(wireType: string): number {
  return Number.parseInt(wireType, 10);
}
