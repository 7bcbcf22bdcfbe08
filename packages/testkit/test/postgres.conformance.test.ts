import { describeConformance } from '@rowline/testkit';
import { profile } from './postgres-profile';

describeConformance(profile);
