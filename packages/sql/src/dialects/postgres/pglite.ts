import { basename, resolve } from 'node:path';
import type { Dialect } from '../../dialect';
import { openConnection } from './connection/connect';
import type { PostgresConnection } from './connection/connection';
import { EmbeddedServer } from './connection/pglite-server';
import { dialect as postgres } from './index';
import { PostgresWriter } from './write/write';

/** PostgreSQL inside the process: `jdbc:pglite:` in memory, or `jdbc:pglite:folder`. */
export const dialect: Dialect<PostgresConnection> = {
  ...postgres,
  name: 'PGlite',

  endpoint(url) {
    const given = url.trim().slice('jdbc:pglite:'.length);
    const folder = given && resolve(given);
    return {
      address: folder || 'memory',
      database: basename(folder),
      secrets: [],
      async connect() {
        const socket = await EmbeddedServer.connect(folder);
        return openConnection({ stream: () => socket, user: 'postgres', ssl: false });
      },
    };
  },

  // A connection that held a snapshot open would keep every other from its turn.
  reader: { ...postgres.reader, shareSnapshot: undefined },

  schema: async () => ({
    ...(await import('./schema/copy/roles')).schemaRoles,
    snapshot: async () => ({
      caveats: ['PGlite has no shared snapshots, so each table is read as it then stands'],
    }),
  }),

  log: undefined,

  // PGlite answers each message at once, so it cannot wait for the data of a COPY.
  writer: async (connection, target) => new PostgresWriter(connection, target, false),

  fence: async () => ({
    guarantee: 'none can happen, because PGlite runs one transaction at a time',
    raise: async () => ({ blockers: async () => [] }),
  }),
};
