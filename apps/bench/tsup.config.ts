import { packageBuild } from '../../tsup.base';

export default packageBuild({ entry: ['src/main.ts', 'src/programs/*.ts'], format: ['esm'], dts: false });
