import { packageBuild } from '../../tsup.base';

export default packageBuild({
  entry: {
    main: 'src/main.ts',
    'resume-worker': 'src/examples/resume-worker.ts',
    sqlite: 'src/sqlite/index.ts',
    'git-log': 'src/connectors/git-log.ts',
    webhook: 'src/connectors/webhook.ts',
  },
  format: ['esm'],
  dts: false,
});
