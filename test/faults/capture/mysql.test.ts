import { captureFaultTest } from './scenario';

captureFaultTest('mysql');
