import { describeConformance } from '@rowline/testkit';
import { profiles } from './profile';

for (const profile of profiles) describeConformance(profile);
