import { fileURLToPath } from 'node:url';
import { describeConformance } from '@rowline/testkit';
import { profile } from './sqlite-profile';

const driverClassName = fileURLToPath(new URL('./fixtures/dialect-520663f.js', import.meta.url));

describeConformance({
  ...profile,
  name: 'a dialect that states every role itself, as the first manual had it,',
  types: profile.types.slice(0, 2),
  createDatabase: async () => ({ ...(await profile.createDatabase()), driverClassName }),
});
