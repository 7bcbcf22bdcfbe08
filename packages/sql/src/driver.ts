import { RowlineError } from '@rowline/core';

/** Loads an optional driver, and says what to type if it is missing. */
export async function loadDriver<Driver>(packageName: string, load: () => Promise<Driver>): Promise<Driver> {
  try {
    return await load();
  } catch (error) {
    if (!isMissingModule(error)) throw error;
    throw new RowlineError(
      'config',
      'DRIVER_MISSING',
      `the driver for this database is not installed; run: npm install ${packageName}`,
    );
  }
}

export function isMissingModule(error: unknown): boolean {
  const { code } = error as NodeJS.ErrnoException;
  return code === 'ERR_MODULE_NOT_FOUND' || code === 'MODULE_NOT_FOUND';
}

const NETWORK_CODES = new Set([
  'EAI_AGAIN',
  'ECONNABORTED',
  'ECONNREFUSED',
  'ECONNRESET',
  'EHOSTUNREACH',
  'ENETDOWN',
  'ENETUNREACH',
  'ENOTFOUND',
  'EPIPE',
  'ETIMEDOUT',
]);

/** A socket failed in a way that another try may not. */
export function isNetworkError(error: unknown): boolean {
  return NETWORK_CODES.has((error as NodeJS.ErrnoException | undefined)?.code ?? '');
}

/** A URL that cannot be used. `reason` must not repeat the URL, which may hold a password. */
export function badUrl(reason: string): RowlineError {
  return new RowlineError('config', 'BAD_URL', `jdbcUrl ${reason}`, { option: 'jdbcUrl' });
}

export function queryWrites(): RowlineError {
  const message = 'the query would change the database or lock its rows, and a source may only read';
  return new RowlineError('config', 'BAD_QUERY', message, { option: 'query' });
}
