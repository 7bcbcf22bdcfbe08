import { describeConformance } from '@rowline/testkit';
import { profile } from './sqlite-profile';

describeConformance(profile);
