import { unreadableLog } from '../../../log/errors';

const TWO_TO_32 = 2 ** 32;

/** A place in the log is a number, which is exact for the first eight pebibytes. */
function lsnOf(high: number, low: number): number {
  const lsn = high * TWO_TO_32 + low;
  if (!Number.isSafeInteger(lsn)) throw unreadableLog('a position in it is out of range');
  return lsn;
}

export function readLsn(data: Buffer, at: number): number {
  return lsnOf(data.readUInt32BE(at), data.readUInt32BE(at + 4));
}

export function parseLsn(text: string | null | undefined): number {
  const [high = '0', low = '0'] = text?.split('/') ?? [];
  return lsnOf(Number.parseInt(high, 16), Number.parseInt(low, 16));
}

export function lsnText(lsn: number): string {
  return `${Math.floor(lsn / TWO_TO_32).toString(16)}/${(lsn % TWO_TO_32).toString(16)}`.toUpperCase();
}

const EPOCH_MS = Date.UTC(2000, 0, 1);

/** From microseconds since 2000 to milliseconds since 1970. */
export function readTime(data: Buffer, at: number): number {
  return Math.floor((data.readInt32BE(at) * TWO_TO_32 + data.readUInt32BE(at + 4)) / 1000) + EPOCH_MS;
}

/** Tells the server how far the log has arrived and how far it is stored, and asks how far it has been sent. */
export function statusMessage(received: number, stored: number): Buffer {
  const message = Buffer.alloc(39);
  message.write('d');
  message.writeInt32BE(message.length - 1, 1);
  message.write('r', 5);
  const fields = [received, stored, stored, (Date.now() - EPOCH_MS) * 1000];
  for (const [index, field] of fields.entries()) message.writeBigInt64BE(BigInt(field), 6 + index * 8);
  message[38] = 1;
  return message;
}
