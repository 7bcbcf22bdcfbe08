import type { Widening } from '../../../dialect';
import { qualifiedName, type TableName } from '../../../table';
import { quoteText, syntax } from '../syntax';

function commentOn(table: TableName, column: string, comment: string): string {
  return `COMMENT ON COLUMN ${qualifiedName(syntax, table)}.${syntax.quote(column)} IS ${quoteText(comment)}`;
}

export const widening: Widening = {
  decimals: { wholeDigits: 1000, scale: 1000 },
  commentOn,
  widen({ table, column, from, to, sql, comment }) {
    const name = syntax.quote(column);
    const text =
      from === 'timestamptz'
        ? `(to_json(${name} AT TIME ZONE 'UTC') #>> '{}') || 'Z'`
        : `to_json(${name}) #>> '{}'`;
    // Without USING, the server refuses to narrow a column that another writer has just made text.
    const using = to === 'text' ? ` USING ${text}` : '';
    return [
      `ALTER TABLE ${qualifiedName(syntax, table)} ALTER ${name} TYPE ${sql}${using}`,
      commentOn(table, column, comment),
    ];
  },
};
