import { fromRecords, rowSet, toRecords } from '@rowline/core';
import { columns } from '@rowline/runner';
import { expect, test } from 'vitest';
import { setting } from './support/memory';

const TEXT = { kind: 'text' };
const typed = (...names) => names.map((name) => ({ name, type: TEXT }));
const namesAfter = (options, ...names) =>
  columns(options)
    .columnsAfter(typed(...names))
    .map(({ name }) => name);
const apply = async (options, changes, context = setting()) =>
  (await columns(options).apply({ changes }, context)).changes;

test.each([
  ['OrderID', 'order_id'],
  ['HTTPStatus', 'http_status'],
  ['userIDs', 'user_ids'],
  ['address2Line', 'address2_line'],
  ['Unit Price (€)', 'unit_price'],
  ['ORDER_DATE', 'order_date'],
  ['_id', '_id'],
  ['GrößeÄnderung', 'größe_änderung'],
  ['%', '%'],
])('%s is %s in snake case', (name, expected) => {
  expect(namesAfter({ case: 'SNAKE' }, name)).toEqual([expected]);
});

test('a name that is given is kept as it is, and two columns can swap theirs', () => {
  const options = { rename: 'a=b, b=a, c = KeepMe', exclude: 'SECRET', case: 'LOWER' };
  expect(namesAfter(options, 'A', 'B', 'C', 'Secret', 'Rest')).toEqual(['b', 'a', 'KeepMe', 'rest']);
});

test('a clash and a slip are refused, and a slip in records with no schema is a warning', async () => {
  expect(() => namesAfter({ case: 'SNAKE' }, 'userId', 'user_id')).toThrow(/would both be named "user_id"/);
  const rows = rowSet(typed('password'), [['x']]);
  await expect(apply({ exclude: 'pasword' }, [{ op: 'insert', rows }])).rejects.toThrow(
    /did you mean "password"/,
  );
  const context = setting();
  await apply({ exclude: 'pasword' }, [{ op: 'insert', rows: fromRecords([{ password: 'x' }]) }], context);
  expect(context.logged).toEqual([expect.stringContaining('did you mean "password"')]);
});

test('definitions, keys and conditions follow the rows, table by table', async () => {
  const [table, other] = [{ name: 'users' }, { name: 'posts' }];
  const rows = fromRecords([{ Id: 1, Body: 'x' }]);
  const [defined, written, elsewhere, purged] = await apply({ exclude: ['users.body'], case: 'LOWER' }, [
    { op: 'define', table: { ...table, columns: typed('Id', 'Body'), key: ['Id'] } },
    { op: 'upsert', table, rows },
    { op: 'upsert', table: other, rows },
    { op: 'deleteWhere', table, where: [{ column: typed('Id')[0], operator: '<', value: '1' }] },
  ]);
  expect(defined.table).toMatchObject({ columns: typed('id'), key: ['id'] });
  expect(toRecords(written.rows.slice(0, 1))).toEqual([{ id: 1 }]);
  expect(toRecords(elsewhere.rows)).toEqual([{ id: 1, body: 'x' }]);
  expect(purged.where[0].column.name).toBe('id');
});
