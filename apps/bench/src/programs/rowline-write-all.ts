import { jdbcSink } from '@rowline/jdbcsink';
import { readingBatches, readSettings } from '../readings-in-code';

const { rowline, table, rows } = readSettings();
const sink = jdbcSink({ ...rowline, tableName: table });
await sink.write([...readingBatches(rows)].flat());
await sink.close();
