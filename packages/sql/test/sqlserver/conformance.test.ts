import { describeConformance } from '@rowline/testkit';
import { profile } from './profile';

describeConformance(profile);
