import { tokenize } from '../../../../query/tokenize';
import { lexicon } from '../../syntax';

const TERM = String.raw`\(*name(?: IS(?: NOT)? NULL| IN \(value(?:, value)*\)| [<>=]+ value)\)*`;
const FILTER = new RegExp(`^${TERM}(?: AND ${TERM})*$`);

/**
 * A translated condition as the filter of an index, which may only compare columns with constants and join
 * those with AND. `undefined` if it does more.
 */
export function indexFilter(condition: string): string | undefined {
  const filter = condition.replace(/\(NOT \(("(?:[^"]|"")+") IS NULL\)\)/g, '($1 IS NOT NULL)');
  const shape = tokenize(filter, lexicon)
    .map(({ kind, text }) => ({ name: 'name', string: '0' })[kind as string] ?? text)
    .join('')
    .replace(/N?-?\d[\d.]*/g, 'value');
  return FILTER.test(shape) ? filter : undefined;
}
