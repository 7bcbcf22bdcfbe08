import type { Problem } from '@rowline/core';
import { optionProblems } from '@rowline/core/internal';
import type { z } from 'zod';
import { closest, type Entry, fieldsOf, typedFor } from './entry';

export interface Finding {
  readonly severity: Problem['severity'];
  readonly line?: number;
  readonly message: string;
}

/** Collects all that is wrong with a DAG, so that one run reports it all. */
export class Findings {
  readonly #found = new Map<string, Finding>();

  /** In the order of the file. */
  get all(): Finding[] {
    return [...this.#found.values()].sort((first, second) => (first.line ?? 0) - (second.line ?? 0));
  }

  get errors(): number {
    return this.all.filter(({ severity }) => severity === 'error').length;
  }

  add(finding: Finding): void {
    // An anchor's fault turns up again at each of its aliases.
    this.#found.set(`${finding.line} ${finding.message}`, finding);
  }

  error(line: number | undefined, message: string): void {
    this.add({ severity: 'error', line, message });
  }

  /** Reports a fault of the option that a dotted path names, on that option's line. */
  atOption(parent: Entry, option: string | undefined, message: string): void {
    const entry = locate(parent, option);
    if (!entry.broken) this.error(entry.line, message);
  }

  /** Reports the faults of a mapping, and gives those of its fields that are sound. */
  section<Schema extends z.ZodObject>(
    schema: Schema,
    entry: Entry,
    label: string,
    name = label,
  ): Partial<z.output<Schema>> {
    const data = typedFor(schema, entry) ?? {};
    if (typeof data !== 'object' || Array.isArray(data)) {
      this.atOption(entry, undefined, `${name} must be a mapping of "name: value" lines`);
      return {};
    }
    for (const { option, message } of optionProblems(schema, data)) {
      this.atOption(entry, option, `${label}: ${message}`);
    }
    const sound = Object.entries(schema.shape).map(([key, field]) => [
      key,
      field.safeParse(Reflect.get(data, key)).data,
    ]);
    return Object.fromEntries(sound);
  }
}

export function locate(parent: Entry, option: string | undefined): Entry {
  const path = option?.split('.') ?? [];
  const isByCredentialId = path[0] === 'credentials' && !fieldsOf(parent).has('credentials');
  return closest(parent, isByCredentialId ? ['credentialId'] : path);
}

/** A DAG that cannot run. */
export class DagError extends Error {
  readonly file: string | undefined;
  readonly findings: readonly Finding[];

  constructor(file: string | undefined, findings: Findings) {
    super('the DAG has problems');
    this.file = file;
    this.findings = findings.all;
  }
}

/** `dag.yaml:12: `, the form that editors and terminals turn into a link. */
export function placeOf(file: string | undefined, line: number | undefined): string {
  if (file === undefined) return '';
  return line === undefined ? `${file}: ` : `${file}:${line}: `;
}
