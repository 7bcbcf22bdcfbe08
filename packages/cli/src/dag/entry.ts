import type { z } from 'zod';

/** A scalar keeps both of its readings, because only its option's schema can say which one is meant. */
export class Scalar {
  readonly text: string;
  /** What it is unless its option wants another type; `undefined` if it is left out. */
  readonly natural: unknown;

  constructor(text: string, natural: unknown) {
    this.text = text;
    this.natural = natural;
  }

  /** Digits that a number would change, as in `007` or a long id, stay text unless their option wants a number. */
  static of(text: string, parsed: unknown): Scalar {
    return new Scalar(text, NUMBER.test(text) && `${parsed}` !== text ? text : parsed);
  }
}

/** A part of a DAG file, with the line that it is on. */
export interface Entry {
  readonly line: number;
  readonly value: Scalar | readonly Entry[] | ReadonlyMap<string, Entry>;
  /** Its fault has been reported, so it is spared further complaints. */
  readonly broken?: boolean;
}

export type Path = readonly PropertyKey[];

const NUMBER = /^[-+]?\d+(\.\d+)?(e[-+]?\d+)?$/i;
const BOOLEAN = /^(true|false)$/i;

export function fieldsOf(entry: Entry | undefined): ReadonlyMap<string, Entry> {
  return entry?.value instanceof Map ? entry.value : new Map();
}

export function itemsOf(entry: Entry | undefined): readonly Entry[] {
  return Array.isArray(entry?.value) ? entry.value : [];
}

export function textOf(entry: Entry | undefined): string | undefined {
  return entry?.value instanceof Scalar ? entry.value.text : undefined;
}

/** The entry at `path`, or the nearest one above it that exists. */
export function closest(entry: Entry, [step, ...rest]: Path): Entry {
  if (step === undefined) return entry;
  const child = fieldsOf(entry).get(String(step)) ?? itemsOf(entry)[Number(step)];
  return child ? closest(child, rest) : entry;
}

/** Plain data, in which each scalar has the type that `schema` asks for if its text can be read so. */
export function typedFor(schema: z.ZodType, entry: Entry): unknown {
  const readings = new Map<Entry, unknown>();
  const retype = (issues: readonly z.core.$ZodIssue[], parent: Path): void => {
    for (const issue of issues) {
      const path = [...parent, ...issue.path];
      if (issue.code === 'invalid_union') retype(issue.errors.flat(), path);
      if (issue.code !== 'invalid_type') continue;
      const faulty = closest(entry, path);
      const reading = faulty.value instanceof Scalar ? readAs(issue.expected, faulty.value) : undefined;
      if (reading !== undefined) readings.set(faulty, reading);
    }
  };
  const natural = plain(entry, readings);
  retype(schema.safeParse(natural).error?.issues ?? [], []);
  return readings.size === 0 ? natural : plain(entry, readings);
}

function readAs(type: string, { text, natural }: Scalar): unknown {
  if (natural === undefined) return undefined;
  if (type === 'string') return text;
  if (type === 'number' && NUMBER.test(text.trim())) return Number(text);
  if (type === 'boolean' && BOOLEAN.test(text.trim())) return /true/i.test(text);
  return undefined;
}

function plain(entry: Entry, readings: ReadonlyMap<Entry, unknown>): unknown {
  const { value } = entry;
  if (value instanceof Scalar) return readings.get(entry) ?? value.natural;
  if (Array.isArray(value)) return value.map((item) => plain(item, readings));
  const fields = [...fieldsOf(entry)].map(([name, field]) => [name, plain(field, readings)] as const);
  return Object.fromEntries(fields.filter(([, field]) => field !== undefined));
}
