import {
  type Alias,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  LineCounter,
  type ParsedNode,
  parseDocument,
  type YAMLMap,
  type Scalar as YamlScalar,
} from 'yaml';
import { type Entry, fieldsOf, itemsOf, Scalar } from './entry';
import { LIMITS } from './limits';
import type { Findings } from './problems';
import { type Environment, substitute } from './variables';
import { yamlFault } from './yaml-faults';

const NOTHING = new Scalar('', undefined);
const TOO_DEEP = `nesting is deeper than the limit of ${LIMITS.depth}`;

class PastLimit extends Error {}

/** Reads YAML and fills in its variables. Gives nothing if the text is too broken to go on with. */
export function parseYaml(text: string, environment: Environment, findings: Findings): Entry | undefined {
  const lines = new LineCounter();
  // The parser's check for repeated keys takes quadratic time, so the reader below does it.
  const document = parseDocument(text, { lineCounter: lines, prettyErrors: false, uniqueKeys: false });
  // One slip derails the parser, so the faults after the first are rarely real.
  const [fault] = [...document.errors, ...document.warnings];
  if (fault) {
    const message = fault.code === 'RESOURCE_EXHAUSTION' ? TOO_DEEP : yamlFault(fault.code);
    findings.error(lines.linePos(fault.pos[0]).line, message);
    return undefined;
  }
  try {
    return new Reader(lines, environment, findings).read(document.contents, 1, 0);
  } catch (error) {
    if (error instanceof PastLimit) return undefined;
    throw error;
  }
}

class Reader {
  readonly #lines: LineCounter;
  readonly #environment: Environment;
  readonly #findings: Findings;
  readonly #anchors = new Map<string, { entry: Entry; values: number; height: number }>();
  #aliases = 0;
  #values = 0;
  #deepest = 0;

  constructor(lines: LineCounter, environment: Environment, findings: Findings) {
    this.#lines = lines;
    this.#environment = environment;
    this.#findings = findings;
  }

  read(node: ParsedNode | null, line: number, depth: number): Entry {
    if (node === null) return { line, value: NOTHING };
    if (isAlias(node)) return this.#alias(node, line, depth);
    const before = { values: this.#values, deepest: this.#deepest };
    this.#deepest = 0;
    this.#count(1, depth, line);
    const entry = this.#content(node, line, depth);
    const size = { values: this.#values - before.values, height: this.#deepest - depth };
    if (node.anchor) this.#anchors.set(node.anchor, { entry, ...size });
    this.#deepest = Math.max(this.#deepest, before.deepest);
    return entry;
  }

  #content(node: Exclude<ParsedNode, Alias>, line: number, depth: number): Entry {
    if (isMap(node)) return { line, value: this.#fields(node, depth + 1) };
    if (!isSeq(node)) return this.#scalar(node, line);
    return { line, value: node.items.map((item) => this.read(item, this.#lineOf(item), depth + 1)) };
  }

  #fields(node: YAMLMap.Parsed, depth: number): Map<string, Entry> {
    const own = new Map<string, Entry>();
    const merged: [string, Entry][] = [];
    for (const { key, value } of node.items) {
      const line = this.#lineOf(key);
      const entry = this.read(value, line, depth);
      // A name is never repeated in these messages: it may be half of a line that holds a password.
      if (!isScalar(key) || value === null || /:\S/.test(key.source)) {
        this.#findings.error(line, 'bad YAML: expected "name: value"; inside { }, quote the values');
      } else if (
        key.source === 'password' &&
        isScalar(value) &&
        value.value === null &&
        !value.source &&
        value.comment
      ) {
        this.#findings.error(line, 'a # starts a comment; put the password in single quotes');
      } else if (own.has(key.source)) {
        this.#findings.error(line, `this name is already set on line ${own.get(key.source)?.line}`);
      } else if (key.source === '<<') {
        merged.unshift(...[entry, ...itemsOf(entry)].reverse().flatMap((other) => [...fieldsOf(other)]));
      } else {
        own.set(key.source, entry);
      }
    }
    return new Map([...merged, ...own]);
  }

  #scalar(node: YamlScalar.Parsed, line: number): Entry {
    if (node.source === '' && node.anchor) return this.#broken(line, yamlFault('BAD_ALIAS'));
    // `NULL` is a choice of some options, while `null` and `~` leave an option out.
    if (node.value === null) {
      return { line, value: new Scalar(node.source, node.source === 'NULL' ? 'NULL' : undefined) };
    }
    if (typeof node.value !== 'string') return { line, value: Scalar.of(node.source, node.value) };
    const { text, missing, omitted } = substitute(node.value, this.#environment);
    for (const name of missing) this.#findings.error(line, `the environment variable ${name} is not set`);
    return { line, value: omitted ? NOTHING : new Scalar(text, text), broken: missing.length > 0 };
  }

  #alias(node: Alias, line: number, depth: number): Entry {
    if (++this.#aliases > LIMITS.aliases)
      this.#refuse(line, `more than the limit of ${LIMITS.aliases} aliases`);
    const anchor = this.#anchors.get(node.source);
    if (!anchor)
      return this.#broken(line, 'bad YAML: this alias has no anchor above it; if it is text, quote it');
    this.#count(anchor.values, depth + anchor.height, line);
    return { ...anchor.entry, line };
  }

  #count(values: number, depth: number, line: number): void {
    this.#values += values;
    this.#deepest = Math.max(this.#deepest, depth);
    if (depth > LIMITS.depth) this.#refuse(line, TOO_DEEP);
    if (this.#values > LIMITS.values) {
      this.#refuse(line, `more than the limit of ${LIMITS.values} values, with aliases written out`);
    }
  }

  #broken(line: number, message: string): Entry {
    this.#findings.error(line, message);
    return { line, value: NOTHING, broken: true };
  }

  #refuse(line: number, message: string): never {
    this.#findings.error(line, message);
    throw new PastLimit();
  }

  #lineOf(node: ParsedNode): number {
    return this.#lines.linePos(node.range[0]).line;
  }
}
