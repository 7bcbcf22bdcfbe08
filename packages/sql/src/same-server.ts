import type { Connection } from './dialect';

interface Located extends Connection {
  /** The IP address that the socket reached. None for a Unix socket. */
  readonly peerAddress: string | undefined;
}

/**
 * Connects again to the host of `first`. A name may stand for several servers, so where it leads to another,
 * `open` is called once more with the address of `first`.
 */
export async function openSibling<C extends Located>(
  first: C,
  open: (address?: string) => Promise<C>,
): Promise<C> {
  const byName = await open();
  if (byName.serverId === first.serverId || byName.peerAddress === first.peerAddress) return byName;
  await byName.close();
  return open(first.peerAddress);
}
