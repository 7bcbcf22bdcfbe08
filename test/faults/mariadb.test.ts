import { faultTest } from './scenario';

faultTest('mariadb');
