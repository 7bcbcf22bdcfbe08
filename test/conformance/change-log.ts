const COMPARE = {
  '=': (a, b) => a === b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
};

/** The rows that a reader is left with, once it has applied these JSON lines in order. */
export function replayed(text: string) {
  let rows = [];
  for (const line of text.split('\n').slice(0, -1)) {
    const { _op: op = 'insert', _where: where, _before: before, ...row } = JSON.parse(line);
    if (op === 'deleteWhere') {
      rows = rows.filter(
        (kept) => !where.every(({ column, operator, value }) => COMPARE[operator](kept[column], value)),
      );
    } else if (op !== 'insert') rows = rows.filter(({ id }) => id !== (before ?? row).id);
    if (op !== 'delete' && op !== 'deleteWhere') rows.push(row);
  }
  return rows;
}
