export type Environment = Readonly<Record<string, string | undefined>>;

const REFERENCE = /(\$?)\$\{([A-Za-z_]\w*)(?::-([^{}]*))?\}/g;

export interface Substitution {
  readonly text: string;
  readonly missing: readonly string[];
  /** Nothing is left of it but an empty default, which stands for leaving the option out. */
  readonly omitted: boolean;
}

/** Fills in `${NAME}` and `${NAME:-default}` as a shell does. A doubled `$` keeps one as it is. */
export function substitute(template: string, environment: Environment): Substitution {
  const missing: string[] = [];
  const text = template.replace(REFERENCE, (whole, escaped: string, name: string, fallback?: string) => {
    if (escaped) return whole.slice(1);
    const value = Object.hasOwn(environment, name) ? environment[name] : undefined;
    if (fallback !== undefined) return value || fallback;
    if (value === undefined) missing.push(name);
    return value ?? '';
  });
  return { text, missing, omitted: text === '' && template.endsWith(':-}') };
}
