import { APOSTROPHE } from '../ascii';

/** Text that a spreadsheet would run, or that is such text behind apostrophes and so needs one more. */
const FORMULA = /^'*(?:[\t\r\n]| *[=+\-@＝＋－＠])/;

export function escapeFormula(text: string): string {
  return FORMULA.test(text) ? `'${text}` : text;
}

export function unescapeFormula(text: string): string {
  return text.charCodeAt(0) === APOSTROPHE && FORMULA.test(text) ? text.slice(1) : text;
}
