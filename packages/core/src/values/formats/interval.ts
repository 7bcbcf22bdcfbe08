import type { IntervalFormat } from '../../column';
import { badValue, quoted } from '../../errors';
import type { Value } from '../../value';
import type { FormatRules } from '../convert/types';
import {
  clockText,
  dayToSecond,
  type Interval,
  isoInterval,
  NANOS_PER_SECOND,
  parseInterval,
  postgresInterval,
  totalNanos,
  yearToMonth,
} from './interval-text';

const SPELL = { postgres: postgresInterval, 'day-to-second': dayToSecond, 'year-to-month': yearToMonth };

const IS_WHOLE_NUMBER_OF = {
  year: ({ months, days, nanos }: Interval) => months % 12 === 0 && days === 0 && nanos === 0n,
  month: ({ days, nanos }: Interval) => days === 0 && nanos === 0n,
  day: ({ nanos }: Interval) => nanos === 0n,
  hour: ({ nanos }: Interval) => nanos % (3600n * NANOS_PER_SECOND) === 0n,
  minute: ({ nanos }: Interval) => nanos % (60n * NANOS_PER_SECOND) === 0n,
};

function intervalOf(text: string): Interval {
  const interval = parseInterval(text);
  if (!interval) throw badValue(`${quoted(text)} is not a finite interval in a known form, such as P1DT2H`);
  return interval;
}

export const intervalRules: FormatRules<IntervalFormat> = {
  into(from, _to, { style, smallestUnit }, conversion) {
    const asText = conversion.between(from, { kind: 'text' });
    const takesWords = style === 'postgres' && !smallestUnit;
    return (cell) => {
      const text = (asText(cell) as string).trim();
      // PostgreSQL also reads `3 weeks ago` and `infinity`, and a column with every unit cuts nothing off.
      const interval = takesWords ? parseInterval(text) : intervalOf(text);
      if (!interval) return text;
      if (smallestUnit && !IS_WHOLE_NUMBER_OF[smallestUnit](interval)) {
        throw badValue(`${quoted(text)} has a part below a ${smallestUnit}, which the column would drop`);
      }
      return SPELL[style](interval);
    };
  },

  outOf(_from, to) {
    if (to.kind === 'time') {
      return { type: { kind: 'text' }, read: (cell) => clockText(totalNanos(intervalOf(cell as string))) };
    }
    if (to.kind !== 'json') return undefined;
    const read = (cell: Value): Value => {
      const interval = parseInterval(cell as string);
      return interval ? isoInterval(interval) : cell;
    };
    return { type: { kind: 'dynamic' }, read };
  },
};
