import { packageBuild } from '../../tsup.base';

// vitest cannot be loaded from CommonJS.
export default packageBuild({
  entry: { index: 'src/index.ts', servers: 'src/servers/index.ts' },
  format: ['esm'],
});
