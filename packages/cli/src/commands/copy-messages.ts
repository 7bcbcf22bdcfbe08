import type { Output } from '../output/log';
import { type CopyFlags, type End, endsOf, type Setting, SHORTHANDS } from './copy-flags';

/** Users' text in quotes, which is passed over, or a word that may be an option and has no flag after it yet. */
const WORD = /"(?:[^"\\]|\\.)*"|\b(set )?([a-z]+[A-Z]\w*|[a-z]+)\b(?! \(--)/g;

function flagFor(option: string, end: End, flags: CopyFlags): string | undefined {
  const [source, sink] = endsOf(flags);
  if (option === 'path' || option === 'jdbcUrl') return end === source ? '--from' : '--to';
  if (option === 'overwrite') return '--overwrite';
  const sets = (ends: readonly End[]): boolean =>
    ends.find((each) => each === source || each === sink) === end;
  return SHORTHANDS.find((shorthand) => shorthand.option === option && sets(shorthand.ends))?.flag.long;
}

/** Rewrites a problem of a node's options, such as `sink: encodingType …`, to name the flag that was typed. */
export function asTyped(message: string, end: End, flags: CopyFlags, extra: readonly Setting[]): string {
  const [, option = '', rest = ''] = /^\w+: (\w+)(.*)$/s.exec(message) ?? [];
  const flag = extra.some(([name]) => name === option) ? undefined : flagFor(option, end, flags);
  return withFlags(flag ? flag + rest : message, [end], flags);
}

/** Puts its flag after each option that a message advises. */
function withFlags(message: string, ends: readonly End[], flags: CopyFlags): string {
  return message.replace(WORD, (text, set?: string, option?: string) => {
    if (option === undefined || !(set || /[A-Z]/.test(option))) return text;
    const flag = ends.map((end) => flagFor(option, end, flags)).find(Boolean);
    return flag ? `${text} (${flag})` : text;
  });
}

/** An output whose errors name the flags of `copy`. */
export function namingFlags(output: Output, flags: CopyFlags): Output {
  return {
    ...output,
    say: (level, fields, message) =>
      output.say(level, fields, level === 'error' ? withFlags(message, endsOf(flags), flags) : message),
  };
}
