import pg from 'pg';
import QueryStream from 'pg-query-stream';
import { printSummary, RECORDS_PER_CALL, readSettings } from '../readings-in-code';

const settings = readSettings();
const client = new pg.Client(settings.pg);
await client.connect();
const query = new QueryStream(`SELECT * FROM ${settings.table}`, [], { batchSize: RECORDS_PER_CALL });
await printSummary(client.query(query));
await client.end();
