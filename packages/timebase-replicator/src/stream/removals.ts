import type { Condition, DeleteWhere } from '@rowline/core';
import { instantText, SYMBOL_COLUMN, TIME_COLUMN } from '@rowline/timebase';

export const ALL_ROWS: DeleteWhere = { op: 'deleteWhere', where: [] };

export function rowsBefore(millis: number): DeleteWhere {
  return { op: 'deleteWhere', where: [timeIs('<', millis)] };
}

export function rowsFrom(millis: number): DeleteWhere {
  return { op: 'deleteWhere', where: [timeIs('>=', millis)] };
}

/** The rows of one symbol in one millisecond. */
export function rowsAt(symbol: string, millis: number): DeleteWhere {
  const column = { name: SYMBOL_COLUMN, type: { kind: 'text' } } as const;
  return {
    op: 'deleteWhere',
    where: [timeIs('>=', millis), timeIs('<', millis + 1), { column, operator: '=', value: symbol }],
  };
}

function timeIs(operator: '<' | '>=', millis: number): Condition {
  const column = { name: TIME_COLUMN, type: { kind: 'timestamp' } } as const;
  return { column, operator, value: instantText(millis).slice(0, -1) };
}
