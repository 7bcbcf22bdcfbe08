/** Blanking anything shorter would shred every message, and show the password by where the holes fall. */
const SHORTEST_SECRET = 3;

export function redact(text: string, secrets: readonly string[]): string {
  return secrets
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .reduce((blanked, secret) => blanked.replaceAll(secret, '***'), text);
}
