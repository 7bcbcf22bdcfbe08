import { isAbsolute, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

export function isModulePath(name: string): boolean {
  return name.startsWith('.') || isAbsolute(name);
}

/** The URL of a user's module, given as a path from `baseDir` or as a package that is installed there. */
export async function resolveModule(name: string, baseDir: string): Promise<string> {
  if (isModulePath(name)) return pathToFileURL(resolve(baseDir, name)).href;
  const parent = pathToFileURL(resolve(baseDir, 'index.js')).href;
  const { createRequire } = await import('node:module');
  try {
    return pathToFileURL(createRequire(parent).resolve(name)).href;
  } catch (error) {
    // A package that offers itself only to `import`, which Node resolves from no folder but the caller's.
    if ((error as NodeJS.ErrnoException).code !== 'ERR_PACKAGE_PATH_NOT_EXPORTED') throw error;
    return (await import('import-meta-resolve')).resolve(name, parent);
  }
}

/** What a module exports, whether it is an ES module, CommonJS, or an ES module compiled to CommonJS. */
export async function importExports(url: string): Promise<Record<string, unknown>> {
  const namespace: Record<string, unknown> = await import(url);
  // Node cannot see every name that a CommonJS module exports, but they are all on its default.
  const commonJs = namespace.default as Record<string, unknown> | undefined;
  return commonJs?.__esModule ? { ...commonJs } : { ...commonJs, ...namespace };
}
