import { captureFaultTest } from './scenario';

captureFaultTest('mariadb');
