/** How the cells of a file are set apart. Each mark is one ASCII character. */
export interface Dialect {
  readonly delimiter: string;
  /** Empty if nothing is quoted. */
  readonly quote: string;
  /** Makes the next character plain text. Empty if there is none; a doubled quote is always one quote. */
  readonly escapeMark: string;
}

export const USUAL_DELIMITERS: readonly string[] = [',', ';', '\t', '|'];

/** How PostgreSQL and MySQL write NULL. */
export const DUMP_NULL = '\\N';

/** The byte of a mark, or a number that no byte equals. */
export function byteOf(mark: string): number {
  return mark === '' ? -1 : mark.charCodeAt(0);
}

/** Text rarely holds a tab or a bar, so many programs that separate cells by one never quote. */
export function mayNeverQuote(delimiter: string): boolean {
  return delimiter === '\t' || delimiter === '|';
}

/** The text format of PostgreSQL's COPY and MySQL's INTO OUTFILE, in which an empty cell is the empty string. */
export function isDump({ quote, escapeMark }: Dialect): boolean {
  return quote === '' && escapeMark !== '';
}
