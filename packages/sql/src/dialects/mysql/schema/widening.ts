import type { Widening, WidenRequest } from '../../../dialect';
import { qualifiedName } from '../../../table';
import { quote } from '../syntax';

export const widening: Widening = {
  decimals: { wholeDigits: 35, scale: 30, finiteOnly: true },
  widen(request) {
    const { column, sql, nullable, to, comment } = request;
    const [table, name] = [qualifiedName({ quote }, request.table), quote(column)];
    const definition = `${sql} ${nullable ? 'NULL' : 'NOT NULL'} COMMENT '${comment.replaceAll("'", "''")}'`;
    const respelled = to === 'text' ? jsonSpelling(name, request) : undefined;
    return [
      `ALTER TABLE ${table} MODIFY ${name} ${definition}`,
      ...(respelled
        ? [`UPDATE ${table} SET ${name} = ${respelled.sql} WHERE ${name} REGEXP '${respelled.of}'`]
        : []),
    ];
  },
};

/** ALTER takes no expression, so the server's own text, which `of` matches, is put right afterwards. */
function jsonSpelling(name: string, { from, isUtc }: WidenRequest): { of: string; sql: string } | undefined {
  const unpadded = `TRIM(TRAILING '.' FROM TRIM(TRAILING '0' FROM ${name}))`;
  if (from === 'boolean') return { of: '^[01]$', sql: `IF(${name} = '1', 'true', 'false')` };
  if (from === 'decimal') return { of: '^-?[0-9]+[.][0-9]{30}$', sql: unpadded };
  if (from !== 'time' && from !== 'timestamp' && from !== 'timestamptz') return undefined;
  const zone = from === 'timestamptz' && isUtc ? 'Z' : '';
  return { of: ':[0-9]{2}[.][0-9]{6}$', sql: `CONCAT(REPLACE(${unpadded}, ' ', 'T'), '${zone}')` };
}
