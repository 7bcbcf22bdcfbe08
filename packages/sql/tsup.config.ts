import { packageBuild } from '../../tsup.base';

// Split in CommonJS too, so that both entries have the same classes.
export default packageBuild({
  entry: { index: 'src/index.ts', design: 'src/design/index.ts' },
  splitting: true,
});
