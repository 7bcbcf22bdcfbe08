import { readFile, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { quoted, RowlineError } from '@rowline/core';
import type { PostgresHost, PostgresUrl } from './url';

const isWindows = process.platform === 'win32';
const GROUP_AND_OTHERS = 0o077;
/** `host:port:database:user:password`, where a backslash escapes the next character. */
const ENTRY = /^((?:\\.|[^:\\])*):((?:\\.|[^:\\])*):((?:\\.|[^:\\])*):((?:\\.|[^:\\])*):((?:\\.|[^:])*)/;

/** Looks where libpq does: in PGPASSWORD, then in the password file, which is read anew for each login. */
export async function findPassword({ host, port }: PostgresHost, url: PostgresUrl): Promise<string> {
  if (process.env.PGPASSWORD) return process.env.PGPASSWORD;
  const path = url.passwordFile || process.env.PGPASSFILE || defaultFile();
  const file = await stat(path).catch(() => undefined);
  if (!file?.isFile()) throw noPassword(`there is no file ${quoted(path, 300)}`);
  if (!isWindows && file.mode & GROUP_AND_OTHERS) {
    throw noPassword(`${quoted(path, 300)} is not used, because others may read it; chmod 600 it`);
  }
  // `localhost` also stands for a Unix socket.
  const hosts = host.startsWith('/') ? [host, 'localhost'] : [host];
  const wanted = [hosts, [`${port}`], [url.database], [url.user]];
  for (const line of (await readFile(path, 'utf8')).replace(/^\uFEFF/, '').split(/\r?\n/)) {
    const fields = ENTRY.exec(line)?.slice(1) ?? [];
    const matches = wanted.every(
      (values, at) => fields[at] === '*' || values.includes(unescaped(fields[at])),
    );
    if (fields[4] && matches) return unescaped(fields[4]);
  }
  throw noPassword(`no line of ${quoted(path, 300)} matches`);
}

function defaultFile(): string {
  return isWindows
    ? join(process.env.APPDATA ?? '', 'postgresql', 'pgpass.conf')
    : join(homedir(), '.pgpass');
}

function unescaped(field = ''): string {
  return field.replace(/\\(.)/g, '$1');
}

function noPassword(aboutFile: string): RowlineError {
  const message = `PostgreSQL asks for a password, and none was given in jdbcUrl, the credentials or PGPASSWORD; ${aboutFile}`;
  return new RowlineError('fatal', 'DATABASE_ERROR', message);
}
