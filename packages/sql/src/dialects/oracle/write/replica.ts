import type { Replica } from '../../../dialect';
import { syntax } from '../syntax';

/** No session can turn foreign keys or triggers off. */
export const replica: Replica = {
  holds({ name, nativeType }, literal) {
    const column = syntax.quote(name);
    const lob = /^(?:N?CLOB|BLOB)/i.exec(nativeType)?.[0];
    if (lob) return `DBMS_LOB.COMPARE(${column}, TO_${lob}(${literal})) = 0`;
    if (/^JSON/i.test(nativeType)) return `JSON_EQUAL(${column}, ${literal})`;
    // Empty text is stored as NULL, and DECODE takes two NULLs for equal.
    return `DECODE(${column}, ${literal}, 1, 0) = 1`;
  },

  deleteOne: (table, condition) => `DELETE FROM ${table} WHERE ${condition} AND ROWNUM = 1`,
};
