import { expect, test } from 'vitest';
import { manifestOf, PACKAGES } from '../packages/project';

// In the CommonJS build, esbuild cannot see that a driver is optional.
test.for(PACKAGES)('a bundler takes the ES modules of %s, even for require', (name) => {
  for (const entry of Object.values(manifestOf(name).exports).filter((each) => each.require)) {
    expect(Object.entries(entry)[0]).toEqual(['module', entry.import.default]);
  }
});
