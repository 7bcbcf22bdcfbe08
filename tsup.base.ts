import { defineConfig, type Options } from 'tsup';

/** The build that every published package shares: ESM, CommonJS and types. */
export function packageBuild(overrides: Options = {}): ReturnType<typeof defineConfig> {
  return defineConfig({
    entry: ['src/index.ts'],
    format: ['esm', 'cjs'],
    target: 'node20',
    dts: true,
    clean: true,
    ...overrides,
  });
}
