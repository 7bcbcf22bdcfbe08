import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { between, brief, isPostgres, series } from './support';

const ROWS = 1200;
/** Each column's type, its value as SQL of `seq`, and the least change to it, for PostgreSQL and for the others. */
const COLUMNS = {
  n: { type: ['bigint'], value: ['seq + 9007199254740000'], nudge: ['n + 1'] },
  price: { type: ['decimal(12, 4)'], value: ['seq / 8.0'], nudge: ['price + 0.0001'] },
  ratio: {
    type: ['double precision'],
    value: ['1 + seq / 7e0', '1 + seq / 7e0'],
    nudge: ['ratio * 1.0000000000000002e0'],
  },
  word: { type: ['varchar(30)'], value: ["concat('é-', seq)"], nudge: ['upper(word)'] },
  tail: { type: ['text'], value: ["repeat('x', seq % 3)"], nudge: ["concat(tail, ' ')"] },
  at: {
    type: ['timestamp(6)', 'datetime(6)'],
    value: [
      "timestamp '2026-01-01' + seq * interval '1.25 s'",
      "timestamp '2026-01-01 00:00:00' + interval seq * 1250000 microsecond",
    ],
    nudge: ["at + interval '1 microsecond'", 'at + interval 1 microsecond'],
  },
  data: {
    type: ['bytea', 'blob'],
    value: ["convert_to(seq::text, 'UTF8')", 'concat(seq)'],
    nudge: ["data || '\\x00'", "concat(data, x'00')"],
  },
  doc: {
    type: ['jsonb', 'json'],
    value: [
      "jsonb_build_object('b', seq, 'a', '[1.5]'::jsonb)",
      "json_object('b', seq, 'a', json_array(1.5))",
    ],
    nudge: [`doc || '{"c": null}'`, "json_set(doc, '$.c', null)"],
  },
};
const NAMES = Object.keys(COLUMNS);
const KEYS = {
  numbered: { column: 'id int PRIMARY KEY', value: (n) => n, text: (n) => `${n}` },
  worded: {
    column: 'id varchar(12) PRIMARY KEY',
    value: (n) => `concat(substr('aB-_', ${n} % 4 + 1, 1), ${n})`,
    text: (n) => `${'aB-_'[n % 4]}${n}`,
  },
  keyless: { column: 'id int', value: (n) => n, text: (n) => `${n}` },
};

const damages = fc.uniqueArray(
  fc.record({
    row: fc.integer({ min: 1, max: ROWS }),
    how: fc.constantFrom('delete', 'add', 'nudge', 'nudge', 'null'),
    columns: fc.subarray(NAMES, { minLength: 1, maxLength: 2 }),
  }),
  { selector: ({ row }) => row, maxLength: 6 },
);

const PAIRS = [
  ['postgres', 'postgres'],
  ['postgres', 'mariadb'],
  ['mysql', 'postgres'],
];

between(PAIRS, (ends) => {
  const { from, to } = ends;
  const on = (kind, sql) => (isPostgres(kind) ? sql[0] : sql.at(-1));

  beforeAll(async () => {
    for (const [name, key] of Object.entries(KEYS)) {
      const create = (kind) =>
        `CREATE TABLE ${name} (${key.column}, ${NAMES.map((each) => `${each} ${on(kind, COLUMNS[each].type)}`)})`;
      const values = NAMES.map((each) => on(from, COLUMNS[each].value));
      await ends.source.query(create(from));
      await ends.source.query(
        `INSERT INTO ${name} SELECT ${key.value('seq')}, ${values} FROM ${series(from, ROWS)}`,
      );
      await ends.target.query(create(to));
      await ends.copy(name);
    }
  });

  test.for(Object.keys(KEYS))(
    'reports exactly the damage done to a %s table, and repairs it',
    async (name) => {
      const key = KEYS[name];
      /** Does the damage, and gives what must be reported. */
      const inflict = async ({ row, how, columns }) => {
        const id = key.text(row);
        const where = `WHERE id = '${id}'`;
        if (how === 'delete') {
          await ends.target.query(`DELETE FROM ${name} ${where}`);
          return [`missing ${id}`];
        }
        if (how === 'add') {
          const added = key.text(row + ROWS);
          await ends.target.query(`INSERT INTO ${name} (id) VALUES ('${added}')`);
          return [`extra ${added}`];
        }
        const changes = columns.map(
          (each) => `${each} = ${how === 'null' ? 'NULL' : on(to, COLUMNS[each].nudge)}`,
        );
        await ends.target.query(`UPDATE ${name} SET ${changes} ${where}`);
        return name === 'keyless' ? [`extra ${id}`, `missing ${id}`] : [`changed ${id} ${columns}`];
      };
      const found = async (method) => {
        const lines = brief(await ends.table(name, { method }));
        return (name === 'keyless' ? lines.map((line) => line.split(',')[0]) : lines).sort();
      };
      const holds = async (list) => {
        const expected = [];
        for (const damage of list) expected.push(...(await inflict(damage)));
        const reports = [await found('rows'), await found('checksums')];
        const repaired = await ends.table(name, { repair: true });
        expect(reports).toEqual([expected.sort(), expected]);
        expect(repaired).toMatchObject({ status: 'equal', targetRows: ROWS });
      };
      await fc.assert(fc.asyncProperty(damages, holds), {
        seed: 15,
        numRuns: Number(process.env.ROWLINE_TEST_RUNS ?? 3),
      });
    },
  );
});
