import { defineSink, defineSource } from '@rowline/core';
import { describeSink, describeSource } from '@rowline/testkit';

const recordsOf = (ids) => ids.map((id) => ({ id }));

describeSource({
  name: 'defineSource with no positions',
  create: (ids) => ({ source: defineSource({ read: () => [{ records: recordsOf(ids) }] }) }),
});

describeSource({
  name: 'a stream of defineSource',
  create(ids) {
    const list = [...ids];
    const source = defineSource({
      streaming: true,
      pollIntervalMs: 5,
      *read({ position = 0 }) {
        for (let start = position; start < list.length; start += 10) {
          const page = list.slice(start, start + 10);
          yield { records: recordsOf(page), position: start + page.length };
        }
      },
    });
    return { source, add: (more) => list.push(...more) };
  },
});

describeSink({
  name: 'defineSink',
  create() {
    let list = [];
    const meets = (record, { column, operator, value }) =>
      operator === '>' ? record[column.name] > value : record[column.name] <= value;
    const sink = defineSink({
      accepts: ['insert', 'upsert', 'update', 'delete'],
      write({ records, op, before }) {
        for (const [index, record] of records.entries()) {
          if (op !== 'insert') list = list.filter(({ id }) => id !== (before?.[index] ?? record).id);
          if (op !== 'delete') list.push(record);
        }
      },
      deleteWhere({ where }) {
        list = list.filter((record) => !where.every((condition) => meets(record, condition)));
      },
    });
    return { sink, read: () => list };
  },
});
