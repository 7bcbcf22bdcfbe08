import { faultTest } from './scenario';

faultTest('postgres');
