import { createHash } from 'node:crypto';
import { redact } from '../redact';

const SECRET_NAME =
  /(?:passw(?:or)?d|passphrase|pwd|secret|token|credentials?|auth(?:orization)?|cookie|(?:api|access|private|secret)[-_]?key)$/i;
const URL_PASSWORD = /:\/\/[^\s:/]*:([^\s/]+)@/g;
const URL_PARAMETER = /[?&;]([\w-]+)=([^&;\s]+)/g;
/** Deeper than this, an option is some client object of the caller's, and may lead back to itself. */
const DEEPEST = 8;

/** The values of options that are named like secrets, and the passwords and tokens inside URLs. */
export function secretsOf(value: unknown, isSecret = false, depth = 0): string[] {
  if (typeof value === 'string' || value instanceof URL)
    return isSecret ? [`${value}`] : urlSecrets(`${value}`);
  if (!isPlainData(value) || depth > DEEPEST) return [];
  return Object.entries(value).flatMap(([name, field]) =>
    secretsOf(field, name !== 'username' && (isSecret || SECRET_NAME.test(name)), depth + 1),
  );
}

function urlSecrets(text: string): string[] {
  const passwords = [...text.matchAll(URL_PASSWORD)].map((match) => match[1] as string);
  const parameters = [...text.matchAll(URL_PARAMETER)].filter((match) =>
    SECRET_NAME.test(match[1] as string),
  );
  return [...passwords, ...parameters.map((match) => match[2] as string)];
}

/** A digest of each option, in the order of their names. Secrets play no part, so they can be renewed. */
export function digestsOf(options: object): Record<string, string> {
  const fields = comparable({ ...options }) as Record<string, unknown>;
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [`option ${name}`, digest(value)]));
}

export function digest(value: unknown): string {
  return `#${createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 8)}`;
}

/** The value as JSON data, without its secrets, functions and client objects. */
function comparable(value: unknown, depth = 0): unknown {
  if (typeof value === 'string' || value instanceof URL) return redact(`${value}`, urlSecrets(`${value}`));
  if (typeof value === 'bigint' || value instanceof RegExp) return `${value}`;
  if (typeof value === 'number' || typeof value === 'boolean' || value instanceof Date) return value;
  if (!isPlainData(value) || depth > DEEPEST) return null;
  if (Array.isArray(value)) return value.map((item) => comparable(item, depth + 1));
  const fields = Object.entries(value).filter(
    ([name, field]) => field !== undefined && !SECRET_NAME.test(name),
  );
  fields.sort(([first], [second]) => (first < second ? -1 : 1));
  return Object.fromEntries(fields.map(([name, field]) => [name, comparable(field, depth + 1)]));
}

function isPlainData(value: unknown): value is object {
  if (typeof value !== 'object' || value === null) return false;
  return Array.isArray(value) || [Object.prototype, null].includes(Object.getPrototypeOf(value));
}
