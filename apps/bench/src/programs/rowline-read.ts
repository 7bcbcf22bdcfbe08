import { jdbcSource } from '@rowline/jdbcsource';
import { printSummary, readSettings } from '../readings-in-code';

const { rowline, table } = readSettings();
await printSummary(jdbcSource({ ...rowline, query: `SELECT * FROM ${table}` }));
