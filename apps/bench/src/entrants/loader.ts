import { sourceFile, sourceTable } from '../fixtures';
import { type Entrant, isFile, type Job } from '../job';
import type { Kind, Lab } from '../lab';
import { measure, type Process } from '../measure';
import { namesOf } from '../sql';
import { intoTarget } from '../target';
import { clientScript } from '../tools';

const quoted = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

/** The databases' own clients, doing the job in one statement. */
export function loader(job: Job): Entrant {
  return {
    label: 'loader',
    isPeer: true,
    needs: 'clients',
    run: (lab, rows) =>
      intoTarget(lab, job, rows, async ([target]) => {
        const { data, from, to } = job;
        return measure(lab, {
          ...(await withPasswords(lab, await script(lab, job, rows, target))),
          // No loader reads JSON, so it gets the same rows as CSV.
          stdin: isFile(from) ? await sourceFile(lab, 'csv', data, rows) : undefined,
          stdout: to === 'json' ? target : undefined,
        });
      }),
  };
}

/** A shell command that runs one statement, without TLS. */
export async function client(lab: Lab, kind: Kind, sql: string): Promise<string> {
  const { host, port, database, credentials } = await lab.database(kind);
  const user = quoted(credentials.username);
  return kind === 'mariadb'
    ? `MYSQL_PWD=$mariadb mariadb --no-defaults --skip-ssl --local-infile --quick --batch --skip-column-names ` +
        `-h ${host} -P ${port} -u ${user} ${database} -e ${quoted(sql)}`
    : `PGPASSWORD=$${kind} PGSSLMODE=disable psql -Xq -h ${host} -p ${port} -U ${user} ${database} -c ${quoted(sql)}`;
}

/** The command for a script of `client` calls, which finds each password in a variable named after its server. */
export async function withPasswords(lab: Lab, script: string): Promise<Process> {
  const env: Record<string, string> = {};
  for (const kind of ['postgres', 'timescale', 'mariadb'] as const) {
    env[kind] = (await lab.database(kind)).credentials.password;
  }
  return clientScript(script, env);
}

async function script(
  lab: Lab,
  { data, from, to, upsert }: Job,
  rows: number,
  target: string,
): Promise<string> {
  const kind = to === 'json' ? 'postgres' : to;
  const write = (sql: string): Promise<string> => client(lab, kind, sql);
  if (isFile(from)) return write(`COPY ${target} FROM STDIN (FORMAT csv, HEADER)`);

  const table = await sourceTable(lab, from, data, rows);
  const read = (sql: string): Promise<string> => client(lab, from, sql);
  if (to === 'json') return read(`COPY (SELECT row_to_json(t) FROM ${table} AS t) TO STDOUT`);
  if (upsert) {
    const keys = data.key?.split(', ');
    const others = namesOf(data).filter((name) => !keys?.includes(name));
    const updates = others.map((name) => `${name} = EXCLUDED.${name}`).join(', ');
    return write(
      `INSERT INTO ${target} SELECT * FROM ${table} ON CONFLICT (${data.key}) DO UPDATE SET ${updates}`,
    );
  }
  if (from === 'mariadb') {
    return `${await read(`SELECT * FROM ${table}`)} | PGTZ=UTC ${await write(`COPY ${target} FROM STDIN`)}`;
  }
  if (to === 'mariadb') {
    const casts: Record<string, string> = { boolean: '::int', timestamptz: ` AT TIME ZONE 'UTC'` };
    const values = Object.entries(data.postgres).map(([name, [type]]) => name + (casts[type] ?? ''));
    // A named pipe, because the servers' root has no /dev/stdin.
    return `cd "$(mktemp -d)"; trap 'rm -r "$PWD"' EXIT; mkfifo rows
      ${await read(`COPY (SELECT ${values.join(', ')} FROM ${table}) TO STDOUT`)} > rows &
      ${await write(`LOAD DATA LOCAL INFILE 'rows' INTO TABLE ${target}`)} || { kill $!; exit 1; }
      wait $!`;
  }
  const out = await read(`COPY ${table} TO STDOUT (FORMAT binary)`);
  return `${out} | ${await write(`COPY ${target} FROM STDIN (FORMAT binary)`)}`;
}
