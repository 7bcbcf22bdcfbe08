import type { NativeSql, SupportObject } from '../../../../dialect';
import { tokenize } from '../../../../query/tokenize';
import { lexicon } from '../../syntax';

/** Stands for any function of the user's own. None is copied, so neither is a definition that calls one. */
export const USER_FUNCTION: SupportObject = {
  id: 'function',
  kind: 'function',
  name: 'that it calls',
  needs: [],
  probe: 'SELECT 1 WHERE 1 = 0',
  create: [],
};

/** The catalogue writes a user's function as `[schema].[name](…)`, and a built-in one without brackets. */
export function nativeSql(sql: string): NativeSql {
  const tokens = tokenize(sql, lexicon).filter(({ kind }) => kind !== 'blank');
  const callsFunction = tokens.some(
    ({ kind }, index) =>
      kind === 'name' && tokens[index - 1]?.text === '.' && tokens[index + 1]?.text === '(',
  );
  return callsFunction ? { sql, needs: [USER_FUNCTION.id] } : { sql };
}
