import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { type Decimal, marketMessage, SIDES, STREAM, SYMBOLS } from './market';

const LINES_PER_WRITE = 5000;

/** The columns of the CSV, in its order. The table fills `id`. */
export const CSV_COLUMNS =
  'eventtime, symbol, descriptor_name, sequence, exchange, price, size, side, bidprice, bidsize, askprice, asksize';

/** The hypertable that the replicator makes for the stream, for another loader to fill. */
export const CREATE_TABLE = `
  CREATE TABLE ${STREAM} (
    descriptor_name VARCHAR, sequence BIGINT, exchange VARCHAR, price DECIMAL(36, 18), size DECIMAL(36, 18),
    side VARCHAR, bidprice DECIMAL(36, 18), bidsize DECIMAL, askprice DECIMAL(36, 18), asksize DECIMAL,
    id BIGSERIAL, eventtime TIMESTAMP, symbol VARCHAR, PRIMARY KEY (id, eventtime)
  );
  SELECT create_hypertable('${STREAM}', 'eventtime', chunk_time_interval => INTERVAL '1 day')`;

/** The count of rows and a digest of their values, which are equal for any two right loads. */
export const CHECKSUM = `
  SELECT count(*), sum(hashtext(ROW(${CSV_COLUMNS.replace(/\w+(?:price|size)/g, 'trim_scale($&)')})::text))
  FROM ${STREAM}`;

/** Writes the first `count` messages as CSV with no header. */
export async function writeCsv(path: string, count: number): Promise<void> {
  function* pieces(): Generator<string> {
    for (let done = 0; done < count; done += LINES_PER_WRITE) {
      const length = Math.min(LINES_PER_WRITE, count - done);
      yield Array.from({ length }, (_, index) => csvLine(done + index + 1)).join('');
    }
  }
  await pipeline(pieces(), createWriteStream(path));
}

function csvLine(sequence: number): string {
  const message = marketMessage(sequence);
  const { micros, symbol, type, exchange } = message;
  const time = new Date(Math.floor(micros / 1000)).toISOString().slice(0, -1) + `${micros}`.slice(-3);
  const fields =
    message.type === 'Trade'
      ? `${decimalText(message.price)},${decimalText(message.size)},${SIDES[message.side]},,,,`
      : `,,,${message.quote.map(decimalText).join()}`;
  return `${time},${SYMBOLS[symbol]},demo.${type},${sequence},${exchange},${fields}\n`;
}

function decimalText([units, scale]: Decimal): string {
  return (units / 10 ** scale).toFixed(scale);
}
