import { readFileSync } from 'node:fs';
import { quoted, type RowlineError } from '@rowline/core';
import { badUrl } from './driver';

export function percentDecode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    throw badUrl('has a bad percent escape; write % as %25');
  }
}

export function parsePort(text: string): number {
  const port = /^\d{1,5}$/.test(text) ? Number(text) : 0;
  if (port < 1 || port > 65_535) throw badUrl('has a port that is not a number from 1 to 65535');
  return port;
}

/** An IPv6 address goes in brackets, which keep it apart from a port. */
export function hostText(host: string): string {
  return host.includes(':') ? `[${host}]` : host;
}

/** Ignoring such a property could leave a connection less safe than its author meant. */
export function unsupportedSecurity(property: string, advice?: string): RowlineError {
  const reason = `has the property ${quoted(property)}, which bears on security and is not supported`;
  return badUrl(advice ? `${reason}; ${advice}` : reason);
}

/** The error leaves the path out, since a key may have been pasted in its place. */
export function readPropertyFile(property: string, path: string | URL): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    throw badUrl(
      `needs a file for ${property} that cannot be read (${(error as NodeJS.ErrnoException).code})`,
    );
  }
}

export function shuffled<Item>(items: readonly Item[]): Item[] {
  return items
    .map((item) => ({ item, rank: Math.random() }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item);
}
