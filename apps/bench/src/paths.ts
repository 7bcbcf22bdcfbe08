import { fileURLToPath } from 'node:url';

/** A path from the root of the checkout. `src` and `dist` lie equally deep. */
export const inCheckout = (path: string): string =>
  fileURLToPath(new URL(`../../../${path}`, import.meta.url));

/** The built form of a file in `src/programs`. */
export const program = (name: string): string => inCheckout(`apps/bench/dist/programs/${name}.js`);
