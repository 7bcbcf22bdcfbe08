import { connect, type NetConnectOpts } from 'node:net';
import { CANCEL_TIMEOUT_MS } from '../../../driver';
import type { BackendKey } from './internals';

const CANCEL_REQUEST = 80_877_102;

/** Asks the server to stop the statement that a session runs. It needs no login, and never rejects. */
export function cancelStatement(
  address: NetConnectOpts,
  { processID, secretKey }: BackendKey,
): Promise<void> {
  const request = Buffer.alloc(16);
  request.writeInt32BE(request.length, 0);
  request.writeInt32BE(CANCEL_REQUEST, 4);
  request.writeInt32BE(processID, 8);
  request.writeInt32BE(secretKey, 12);
  return new Promise((resolve) => {
    const socket = connect({ ...address, signal: AbortSignal.timeout(CANCEL_TIMEOUT_MS) });
    socket.on('error', () => {}).on('close', () => resolve());
    socket.resume().write(request);
  });
}
