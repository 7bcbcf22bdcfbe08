import { packageBuild } from '../../tsup.base';

export default packageBuild({ entry: { sqlite: 'src/sqlite/index.ts' }, format: ['esm'], dts: false });
