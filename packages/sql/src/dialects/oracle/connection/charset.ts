const NOT_ASCII = /[^\0-\x7f]/gu;
/** Four bytes and a comma each stay within a VARCHAR2. */
const CHARACTERS_PER_QUERY = 500;

/** A database that is not in Unicode stores `?` or a look-alike for a character that it lacks, in silence. */
export class Repertoire {
  readonly #echo: (text: string) => Promise<string>;
  readonly #isKept = new Map<string, boolean>();

  /** `echo` sends text to the server and back. */
  constructor(echo: (text: string) => Promise<string>) {
    this.#echo = echo;
  }

  /** The index of the first text that would change, or -1. Each character is asked about only once. */
  async findChanged(texts: readonly string[]): Promise<number> {
    const used = [...new Set(texts.flatMap((text) => [...new Set(text.match(NOT_ASCII))]))];
    const unknown = used.filter((character) => !this.#isKept.has(character));
    for (let start = 0; start < unknown.length; start += CHARACTERS_PER_QUERY) {
      const sent = unknown.slice(start, start + CHARACTERS_PER_QUERY);
      const returned = new Set((await this.#echo(sent.join(','))).split(',').filter((c, i) => c === sent[i]));
      for (const character of sent) this.#isKept.set(character, returned.has(character));
    }
    const lost = used.filter((character) => !this.#isKept.get(character));
    return texts.findIndex((text) => lost.some((character) => text.includes(character)));
  }
}
