import { packageBuild } from '../../tsup.base';

export default packageBuild({
  entry: {
    main: 'src/main.ts',
    'resume-worker': 'src/examples/resume-worker.ts',
    sqlite: 'src/sqlite/index.ts',
  },
  format: ['esm'],
  dts: false,
});
