import type { Replica } from '../../../dialect';
import { syntax } from '../syntax';

/** No session can turn foreign keys or triggers off. */
export const replica: Replica = {
  holds({ name, type }, literal) {
    const column = syntax.quote(name);
    if (type.kind === 'binary') return `CAST(${column} AS varbinary(max)) = ${literal}`;
    if (type.kind !== 'text' && type.kind !== 'json' && type.kind !== 'other')
      return `${column} = ${literal}`;
    // Comparison passes over trailing spaces, unless something follows them.
    const end = type.kind === 'text' && type.fixed ? '' : " + N'.'";
    return `(CAST(${column} AS nvarchar(max))${end}) COLLATE Latin1_General_BIN2 = CAST(${literal} AS nvarchar(max))${end}`;
  },

  deleteOne: (table, condition) => `DELETE TOP (1) FROM ${table} WHERE ${condition}`,
};
