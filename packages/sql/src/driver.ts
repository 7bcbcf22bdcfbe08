import { RowlineError } from '@rowline/core';

export { isNetworkError } from '@rowline/core/internal';

/**
 * Says what to type if an optional driver is not installed. Put it straight after the import, as in
 * `import('pg').catch(missingDriver('pg'))`: only then does esbuild bundle a program that lacks that driver.
 */
export function missingDriver(packageName: string): (error: NodeJS.ErrnoException) => never {
  return (error) => {
    if (error.code !== 'ERR_MODULE_NOT_FOUND' && error.code !== 'MODULE_NOT_FOUND') throw error;
    const message = `the driver for this database is not installed; run: npm install ${packageName}`;
    throw new RowlineError('config', 'DRIVER_MISSING', message);
  };
}

/** The installed driver lacks a private part that its dialect relies on, or that part has changed. */
export function driverChanged(packageName: string, part: string): RowlineError {
  return new RowlineError(
    'config',
    'DRIVER_UNSUPPORTED',
    `this release of ${packageName} does not work with Rowline, because ${part} has changed; ` +
      `update Rowline, or install an earlier ${packageName}`,
  );
}

/** Checks that `object`, which the driver knows as `name`, has these methods. */
export function requireMethods(
  packageName: string,
  name: string,
  object: object | undefined,
  methods: readonly string[],
): void {
  const missing = methods.find((method) => typeof Reflect.get(object ?? {}, method) !== 'function');
  if (missing) throw driverChanged(packageName, object ? `${name}.${missing}` : name);
}

/** Refuses a server older than `lowest`. A version is read from its first numbers, as in `8.0.19-log`. */
export function requireVersion(product: string, version: string, lowest: string): void {
  const numbers = /\d+(?:\.\d+)*/.exec(version)?.[0] ?? lowest;
  // `localeCompare` would load a collator, which takes a tenth of a short job's time.
  const own = numbers.split('.').map(Number);
  const differences = lowest.split('.').map((part, at) => (own[at] ?? 0) - Number(part));
  if ((differences.find((difference) => difference !== 0) ?? 0) >= 0) return;
  const message = `the server is ${product} ${numbers}, and Rowline needs ${lowest} or later`;
  throw new RowlineError('config', 'SERVER_TOO_OLD', message);
}

/** How long a read that was given up may take to stop its statement on the server. */
export const CANCEL_TIMEOUT_MS = 1000;

/** A URL that cannot be used. `reason` must not repeat the URL, which may hold a password. */
export function badUrl(reason: string): RowlineError {
  return new RowlineError('config', 'BAD_URL', `jdbcUrl ${reason}`, { option: 'jdbcUrl' });
}

export function queryWrites(): RowlineError {
  const message = 'the query would change the database or lock its rows, and a source may only read';
  return new RowlineError('config', 'BAD_QUERY', message, { option: 'query' });
}
