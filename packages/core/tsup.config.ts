import { packageBuild } from '../../tsup.base';

// Split in CommonJS too, so that both entries have the same classes.
export default packageBuild({
  entry: { index: 'src/index.ts', internal: 'src/internal/index.ts' },
  splitting: true,
  // Without it, the split CommonJS build turns each import() into a require(), which cannot load a user's module.
  treeshake: true,
});
