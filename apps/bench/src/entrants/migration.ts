import type { TestDatabase } from '@rowline/testkit/servers';
import { intoDatabase, type Migration } from '../databases/copies';
import type { Entrant } from '../job';
import { measure, rowlineCommand } from '../measure';
import { inCheckout } from '../paths';
import { clientScript, type Tool } from '../tools';

/** Without TLS, as for every other workload. */
function urlOf({ kind, host, port, database, credentials }: TestDatabase, noTls: string): string {
  const login = `${encodeURIComponent(credentials.username)}:${encodeURIComponent(credentials.password)}`;
  return kind === 'mariadb'
    ? `mysql://${login}@${host}:${port}/${database}${noTls}`
    : `postgresql://${login}@${host}:${port}/${database}?sslmode=disable`;
}

/** `rowline sync`, with no flags. */
export function rowlineSync(migration: Migration): Entrant {
  return {
    label: 'Rowline',
    run: (lab, rows) =>
      intoDatabase(lab, migration, rows, (source, target) => {
        const urls = {
          ROWLINE_FROM: urlOf(source, '?useSSL=false'),
          ROWLINE_TO: urlOf(target, '?useSSL=false'),
        };
        return measure(lab, rowlineCommand(lab, [inCheckout('packages/cli/bin/rowline.js'), 'sync'], urls));
      }),
  };
}

const peer =
  (label: string, needs: Tool, script: string) =>
  (migration: Migration): Entrant => ({
    label,
    isPeer: true,
    needs,
    run: (lab, rows) =>
      intoDatabase(lab, migration, rows, (source, target) =>
        measure(lab, clientScript(script, { source: urlOf(source, ''), target: urlOf(target, '') })),
      ),
  });

const IN_NEW_FOLDER = `cd "$(mktemp -d)"; trap 'rm -r "$PWD"' EXIT;`;

export const pgDump = peer(
  'pg_dump to psql',
  'clients',
  'pg_dump "$source" | psql -Xq -v ON_ERROR_STOP=1 "$target"',
);

export const pgcopydb = peer(
  'pgcopydb',
  'migrators',
  `${IN_NEW_FOLDER} pgcopydb clone --dir "$PWD/work" --source "$source" --target "$target"`,
);

export const pgloader = peer(
  'pgloader',
  'migrators',
  `${IN_NEW_FOLDER} pgloader --root-dir "$PWD" "$source" "$target"`,
);
