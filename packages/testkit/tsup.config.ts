import { packageBuild } from '../../tsup.base';

export default packageBuild({ entry: { index: 'src/index.ts', servers: 'src/servers/index.ts' } });
