/** Text that a spreadsheet would run, or that is such text behind apostrophes and so needs one more. */
const FORMULA = /^'*(?:[\t\r\n]| *[=+\-@＝＋－＠])/;

/** The first cell of a row in which every cell is NULL. With nothing in it, the row would be a blank one. */
export const NULL_ROW = '\\N';

export function escapeFormula(text: string): string {
  return FORMULA.test(text) ? `'${text}` : text;
}

export function unescapeFormula(text: string): string {
  return text[0] === "'" && FORMULA.test(text) ? text.slice(1) : text;
}
