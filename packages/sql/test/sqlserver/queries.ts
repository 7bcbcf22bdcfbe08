/** Over `prices (id, amount, label)`. Each has the names of its columns, and the ids that it gives in order. */
export const PRICES = "(1, 10, 'b'), (2, 9, 'c'), (3, 100, 'a')";

export const ORDERED_QUERIES = [
  ['SELECT id, amount FROM prices ORDER BY amount', ['id', 'amount'], [2, 1, 3]],
  ['SELECT * FROM prices ORDER BY 2 DESC;', ['id', 'amount', 'label'], [3, 1, 2]],
  ['SELECT id, amount FROM prices ORDER BY label -- hidden', ['id', 'amount'], [3, 1, 2]],
  ['SELECT id, -amount AS amount FROM prices ORDER BY [Amount]', ['id', 'amount'], [3, 1, 2]],
  ['SELECT id, -amount AS amount FROM prices AS p ORDER BY p.amount', ['id', 'amount'], [2, 1, 3]],
  ['SELECT id, amount FROM prices ORDER BY id % 2, ABS(amount - 90) DESC', ['id', 'amount'], [2, 1, 3]],
  ['SELECT TOP 2 id, amount FROM prices ORDER BY label DESC', ['id', 'amount'], [2, 1]],
  [
    'SELECT id, amount FROM prices ORDER BY amount OFFSET 1 ROWS FETCH NEXT 1 ROWS ONLY',
    ['id', 'amount'],
    [1],
  ],
  ['SELECT DISTINCT p.id, p.amount FROM prices p ORDER BY p.amount DESC', ['id', 'amount'], [3, 1, 2]],
  ['SELECT id, SUM(amount) FROM prices GROUP BY id ORDER BY SUM(amount)', ['id', ''], [2, 1, 3]],
  [
    "SELECT id, MAX(amount), STRING_AGG(label, ',') WITHIN GROUP (ORDER BY label) FROM prices GROUP BY id ORDER BY MIN(label)",
    ['id', '', ''],
    [3, 1, 2],
  ],
  [
    'SELECT id, amount, amount FROM prices ORDER BY id DESC OPTION (MAXDOP 1)',
    ['id', 'amount', 'amount'],
    [3, 2, 1],
  ],
  [';WITH c AS (SELECT * FROM prices) SELECT id, amount FROM c ORDER BY label', ['id', 'amount'], [3, 1, 2]],
  ['SELECT id, amount FROM prices UNION ALL SELECT 4, 50 ORDER BY amount', ['id', 'amount'], [2, 1, 4, 3]],
];
