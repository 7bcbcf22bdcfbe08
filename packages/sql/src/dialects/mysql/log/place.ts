import type { LogPlace } from '../../../dialect';
import { unreadableLog } from '../../../log/errors';
import type { Prepared } from './held-events';

/** Positions within a file have 32 bits. */
export const FILE_SPAN: number = 2 ** 32;

/** Its offset is the number of the file, and then the position in it. */
export interface BinlogPlace extends LogPlace {
  readonly file: string;
  /** Which server began that file, and when. Another server may well have a file of the same name. */
  readonly origin: string;
  readonly prepared?: Prepared;
}

export function offsetOf(file: string, position: number): number {
  const offset = Number(/\.(\d+)$/.exec(file)?.[1]) * FILE_SPAN + position;
  if (!Number.isSafeInteger(offset))
    throw unreadableLog(`the name of its file ${file} does not end in a small number`);
  return offset;
}

export const positionOf = ({ offset }: LogPlace): number => offset % FILE_SPAN;
