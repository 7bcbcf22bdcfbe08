import { jdbcSink } from '@rowline/jdbcsink';
import { readingBatches, readSettings } from '../readings-in-code';

const { rowline, table, rows } = readSettings();
const sink = jdbcSink({ ...rowline, tableName: table });
for (const records of readingBatches(rows)) await sink.write(records);
await sink.close();
