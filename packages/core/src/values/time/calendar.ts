// Proleptic Gregorian arithmetic. `Date` cannot serve: it stops at the year 275760, and PostgreSQL does not.

export const SECONDS_PER_DAY = 86_400;

const DAYS_PER_400_YEARS = 146_097;
// Counting years from March puts the leap day last, so month lengths follow one formula.
const DAYS_FROM_MARCH_OF_YEAR_0_TO_1970 = 719_468;

function daysBeforeMarch(year: number): number {
  return year * 365 + Math.floor(year / 4) - Math.floor(year / 100) + Math.floor(year / 400);
}

function daysFromMarch(monthsFromMarch: number): number {
  return Math.floor((153 * monthsFromMarch + 2) / 5);
}

/** Days since 1970-01-01. */
export function daysFromCivil(year: number, month: number, day: number): number {
  const sinceYear0 = daysBeforeMarch(month > 2 ? year : year - 1) + daysFromMarch((month + 9) % 12) + day - 1;
  return sinceYear0 - DAYS_FROM_MARCH_OF_YEAR_0_TO_1970;
}

export function civilFromDays(days: number): { year: number; month: number; day: number } {
  const sinceYear0 = days + DAYS_FROM_MARCH_OF_YEAR_0_TO_1970;
  let year = Math.floor((sinceYear0 * 400) / DAYS_PER_400_YEARS) + 1;
  while (daysBeforeMarch(year) > sinceYear0) year--;
  const dayOfYear = sinceYear0 - daysBeforeMarch(year);
  const monthsFromMarch = Math.floor((5 * dayOfYear + 2) / 153);
  const month = ((monthsFromMarch + 2) % 12) + 1;
  return { year: month > 2 ? year : year + 1, month, day: dayOfYear - daysFromMarch(monthsFromMarch) + 1 };
}

export function daysInMonth(year: number, month: number): number {
  if (month !== 2) return month === 4 || month === 6 || month === 9 || month === 11 ? 30 : 31;
  return year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0) ? 29 : 28;
}

const FIRST_SECOND = daysFromCivil(1, 1, 1) * SECONDS_PER_DAY;
const END_SECOND = daysFromCivil(10_000, 1, 1) * SECONDS_PER_DAY;

/** Takes seconds since 1970. */
export function isInYears1To9999(seconds: number): boolean {
  return seconds >= FIRST_SECOND && seconds < END_SECOND;
}
