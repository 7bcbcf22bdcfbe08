export { measureLatency } from './latency';
export { STREAM } from './market';
export { type MarketServer, startMarketServer } from './server';
export { CHECKSUM, CREATE_TABLE, CSV_COLUMNS, writeCsv } from './table';
