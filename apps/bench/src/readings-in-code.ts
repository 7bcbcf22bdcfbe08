import type { Credentials } from '@rowline/testkit/servers';
import type { ClientConfig } from 'pg';

/** What the library programs are told. */
export interface Settings {
  readonly rowline: { readonly jdbcUrl: string; readonly credentials: Credentials };
  readonly pg: ClientConfig;
  readonly table: string;
  readonly rows: number;
}

export const readSettings = (): Settings => JSON.parse(process.env.BENCH_SETTINGS ?? '');

export const RECORDS_PER_CALL = 1000;
const START_MILLIS = Date.UTC(2026, 0, 1);

/** The rows of the dataset `readings`, as an application would hold them. */
export function* readingBatches(rows: number): Generator<Record<string, string | number | boolean | Date>[]> {
  for (let done = 0; done < rows; done += RECORDS_PER_CALL) {
    yield Array.from({ length: Math.min(RECORDS_PER_CALL, rows - done) }, (_, index) => {
      const i = done + index + 1;
      return {
        id: i,
        ts: new Date(START_MILLIS + i * 1001),
        device: `device-${i % 1000}`,
        note: `${i * 829_348_951}`.padStart(32, 'note '),
        temp: ((i * 7919) % 100_003) / 997,
        hum: ((i * 6007) % 100_019) / 1009,
        amount: (((i * 104_729) % 1_000_000_007) / 10_000).toFixed(4),
        ok: i % 3 === 0,
      };
    });
  }
}

export const SUMMARY_SQL =
  'count(*), sum(id + length(device) + length(note) + floor(temp)::int + floor(hum)::int + floor(amount) + ok::int)';

/** Prints what `SUMMARY_SQL` gives. It is cheap, so that the time is that of reading. */
export async function printSummary(records: AsyncIterable<Readonly<Record<string, unknown>>>): Promise<void> {
  const whole = (value: unknown): number => Math.floor(Number(value));
  let count = 0;
  let sum = 0;
  for await (const { id, device, note, temp, hum, amount, ok } of records) {
    count++;
    sum +=
      whole(id) +
      `${device}`.length +
      `${note}`.length +
      whole(temp) +
      whole(hum) +
      whole(amount) +
      whole(ok);
  }
  console.log(`${count},${sum}`);
}
