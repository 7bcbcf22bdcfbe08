import { captureFaultTest } from './scenario';

captureFaultTest('postgres');
