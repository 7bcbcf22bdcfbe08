import { createDecipheriv } from 'node:crypto';
import { readdir, readFile, stat } from 'node:fs/promises';
import { homedir, userInfo } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { HostSettings } from './settings';

const GROUPS = new Set(['client', 'mysql', 'client-server', 'client-mariadb', 'mariadb-client']);
const DEEPEST_INCLUDE = 10;
const WRITABLE_BY_OTHERS = 0o002;
const ESCAPES: Record<string, string> = { b: '\b', t: '\t', n: '\n', r: '\r', s: ' ' };
const isWindows = process.platform === 'win32';

type Options = Map<string, string>;

/**
 * Looks for a login where the mysql client does: in its option files, then in MYSQL_PWD. Unlike the client, it
 * never sends a file's password to another host, or for another user, than the files name.
 */
export async function findLogin(host: HostSettings): Promise<Pick<HostSettings, 'user' | 'password'>> {
  const options: Options = new Map();
  for (const path of optionFiles(host)) await readOptionFile(path, options, 0);
  await parseOptions(await readLoginFile(), '', options, DEEPEST_INCLUDE);
  const user = host.user || options.get('user');
  const fits =
    sameHost(options.get('host') ?? host.host, host.host) && (options.get('user') ?? user) === user;
  const password = (fits ? options.get('password') : undefined) ?? process.env.MYSQL_PWD;
  return {
    user: host.user || (fits && user) || (password === undefined ? '' : userInfo().username),
    password,
  };
}

function sameHost(...names: [string, string]): boolean {
  const [a, b] = names.map((name) => name.toLowerCase().replace(/^(?:127\.0\.0\.1|::1)$/, 'localhost'));
  return a === b;
}

/** A later file wins over an earlier one. */
function optionFiles({ optionFile }: HostSettings): string[] {
  const { MARIADB_HOME, MYSQL_HOME, WINDIR = 'C:\\Windows' } = process.env;
  const system = isWindows
    ? [WINDIR, 'C:\\'].flatMap((folder) => [join(folder, 'my.ini'), join(folder, 'my.cnf')])
    : ['/etc/my.cnf', '/etc/mysql/my.cnf'];
  const serverHome = MARIADB_HOME ?? MYSQL_HOME;
  return [...system, serverHome && join(serverHome, 'my.cnf'), join(homedir(), '.my.cnf'), optionFile].filter(
    (path): path is string => Boolean(path),
  );
}

/** Like the client, it passes over a file that is missing, closed to it, or open to anyone's changes. */
async function readOptionFile(path: string, options: Options, depth: number): Promise<void> {
  const file = await stat(path).catch(() => undefined);
  if (!file?.isFile() || (!isWindows && file.mode & WRITABLE_BY_OTHERS)) return;
  await parseOptions(await readFile(path, 'utf8').catch(() => ''), dirname(path), options, depth);
}

async function parseOptions(text: string, folder: string, options: Options, depth: number): Promise<void> {
  let group = '';
  for (const line of text.split('\n').map((each) => each.trim())) {
    group = /^\[(.*?)\]/.exec(line)?.[1]?.trim().toLowerCase() ?? group;
    const [, name, value] = /^(host|user|password)\s*=\s*(.*)$/.exec(line) ?? [];
    if (name && value !== undefined && GROUPS.has(group)) options.set(name, optionValue(value));
    if (depth >= DEEPEST_INCLUDE) continue;
    for (const path of await includedBy(line, folder)) await readOptionFile(path, options, depth + 1);
  }
}

async function includedBy(line: string, folder: string): Promise<string[]> {
  const [, isFolder, target] = /^!include(dir)?\s+(.+)$/.exec(line) ?? [];
  if (target === undefined) return [];
  const path = resolve(folder, target);
  if (!isFolder) return [path];
  const names = await readdir(path).catch(() => []);
  const isOptionFile = (name: string): boolean =>
    name.endsWith('.cnf') || (isWindows && name.endsWith('.ini'));
  return names
    .filter(isOptionFile)
    .sort()
    .map((name) => join(path, name));
}

/** Outside quotes, `#` starts a comment. */
function optionValue(text: string): string {
  const [, , inQuotes, bare] = /^(?:(["'])(.*?)\1\s*(?:#.*)?$|([^#]*))/.exec(text) ?? [];
  return (inQuotes ?? bare?.trim() ?? '').replace(
    /\\([btnrs\\"'])/g,
    (_, letter) => ESCAPES[letter] ?? letter,
  );
}

/** The file of `mysql_config_editor`: four spare bytes, its own key, then each line's length and AES blocks. */
async function readLoginFile(): Promise<string> {
  const folder = isWindows ? join(process.env.APPDATA ?? '', 'MySQL') : homedir();
  try {
    const bytes = await readFile(join(folder, '.mylogin.cnf'));
    const key = Buffer.alloc(16);
    for (const [index, byte] of bytes.subarray(4, 24).entries()) {
      key.writeUInt8(key.readUInt8(index % 16) ^ byte, index % 16);
    }
    const lines: Buffer[] = [];
    for (let at = 24; at < bytes.length; at += 4 + bytes.readUInt32LE(at)) {
      const cipher = createDecipheriv('aes-128-ecb', key, null);
      lines.push(cipher.update(bytes.subarray(at + 4, at + 4 + bytes.readUInt32LE(at))), cipher.final());
    }
    return Buffer.concat(lines).toString();
  } catch {
    // It is missing or damaged, and the client then goes on without it too.
    return '';
  }
}
