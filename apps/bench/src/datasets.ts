export type Family = 'postgres' | 'mariadb';

/** Each column's type, and its value as SQL of the row number `i`. */
export type Columns = Readonly<Record<string, readonly [type: string, value: string]>>;

export interface Dataset {
  readonly name: string;
  readonly key?: string;
  readonly postgres: Columns;
  /** The same values, for the datasets that also live in MariaDB. */
  readonly mariadb?: Columns;
  /** Fields that JSON lines spell otherwise than the table does. */
  readonly json?: Readonly<Record<string, string>>;
}

const id = ['bigint', 'i'] as const;
const everyMillis = (step: number) =>
  ['timestamptz', `timestamptz '2026-01-01 00:00Z' + i * interval '${step} ms'`] as const;
const device = ['text', `concat('device-', i % 1000)`] as const;
const note = ['text', `lpad(concat(i * 829348951), 32, 'note ')`] as const;
// Dividing by a prime gives floats that need all their digits.
const temp = ['float8', 'CAST(i * 7919 % 100003 AS double precision) / 997'] as const;
const hum = ['float8', 'CAST(i * 6007 % 100019 AS double precision) / 1009'] as const;
const amount = ['numeric(18,4)', 'i * 104729 % 1000000007 * 0.0001'] as const;
const ok = ['boolean', 'i % 3 = 0'] as const;
const inMariaDb = ([type, value]: Columns[string]) => [type, value.replace(' precision', '')] as const;

export const readings: Dataset = {
  name: 'readings',
  key: 'id',
  postgres: { id, ts: everyMillis(1001), device, note, temp, hum, amount, ok },
  mariadb: {
    id,
    ts: ['datetime(6)', `TIMESTAMP '2026-01-01 00:00:00' + INTERVAL i * 1001000 MICROSECOND`],
    device,
    note,
    temp: inMariaDb(temp),
    hum: inMariaDb(hum),
    amount,
    ok,
  },
};

export const metrics: Dataset = {
  name: 'metrics',
  postgres: { ts: everyMillis(101), device_id: device, temperature: temp, humidity: hum },
  json: { ts: '(extract(epoch FROM ts) * 1000)::bigint' },
};

export const keyedMetrics: Dataset = { ...metrics, name: 'keyed_metrics', key: 'device_id, ts' };

export const ONE_IN_A_HUNDRED = 'id % 100 = 0';

export const misspeltReadings: Dataset = {
  ...readings,
  name: 'misspelt',
  json: { temp: `CASE WHEN ${ONE_IN_A_HUNDRED} THEN '"warm"' ELSE to_json(temp) END` },
};

const keyed = (name: string, columns: Columns): Dataset => ({
  name,
  key: 'id',
  postgres: { id, ...columns },
});

const KINDS = [['integer', 'i % 30011'], temp, device, amount, everyMillis(1001), ok] as const;

export const twoHundredColumns: Dataset = keyed(
  'wide',
  Object.fromEntries(Array.from({ length: 199 }, (_, n) => [`c${n}`, KINDS[n % KINDS.length] ?? id])),
);

export const documents: Dataset = keyed('documents', {
  body: [
    'jsonb',
    `jsonb_build_object(
      'customer', jsonb_build_object('name', ${device[1]}, 'active', ${ok[1]}, 'note', E'a "quoted"\\nline'),
      'tags', jsonb_build_array('new', 'priority', md5(i::text)),
      'lines', (SELECT jsonb_agg(jsonb_build_object('sku', i + n, 'price', ${amount[1]}, 'weight', ${temp[1]}))
                FROM generate_series(1, 5) AS n))`,
  ],
});

export const worldText: Dataset = keyed('world_text', {
  city: ['text', `(ARRAY['Zürich', 'Київ', '東京', 'القاهرة', 'Hà Nội'])[i % 5 + 1]`],
  note: ['text', `concat('温度センサーの測定値 ', i, ' — température élevée, перегрів 🌡️🔥')`],
});

const sometimes = ([type, value]: Columns[string], period: number) =>
  [type, `CASE WHEN i % ${period} > 0 THEN ${value} END`] as const;

/** JSON lines leave NULLs out, so neighbouring records differ in their fields: sixteen shapes in all. */
export const sparseReadings: Dataset = keyed('sparse', {
  ts: everyMillis(1001),
  device,
  note: sometimes(note, 2),
  temp: sometimes(temp, 3),
  hum: sometimes(hum, 5),
  amount: sometimes(amount, 7),
});

export const megabyteRows: Dataset = keyed('megabytes', { body: ['text', 'repeat(md5(i::text), 32768)'] });
