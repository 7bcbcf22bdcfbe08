import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { type Command, createTestDatabase, type TestDatabase } from '@rowline/testkit/servers';
import { expectSame, inPieces } from '../fixtures';
import type { Entrant } from '../job';
import type { Lab } from '../lab';
import { measure, rowlineCommand } from '../measure';
import { inCheckout } from '../paths';
import {
  CHECKSUM,
  CREATE_TABLE,
  CSV_COLUMNS,
  type MarketServer,
  measureLatency,
  STREAM,
  startMarketServer,
  writeCsv,
} from '../timebase';
import { client, withPasswords } from './loader';

export const replicator: Entrant = {
  label: 'timebase-replicator',
  run: (lab, rows) =>
    withMarket(rows, async (server, database) => {
      const sample = await measure(lab, command(lab, server, database, ['--once']));
      expectSame(await database.rows(CHECKSUM), await reference(lab, rows));
      return sample;
    }),
};

export const csvLoad: Entrant = {
  label: 'psql from CSV',
  isPeer: true,
  needs: 'clients',
  async run(lab, rows) {
    const database = await lab.database('timescale');
    const copy = await client(lab, 'timescale', `COPY ${STREAM} (${CSV_COLUMNS}) FROM STDIN (FORMAT csv)`);
    const expected = await reference(lab, rows);
    await database.query(CREATE_TABLE);
    try {
      const sample = await measure(lab, { ...(await withPasswords(lab, copy)), stdin: await csv(lab, rows) });
      expectSame(await database.rows(CHECKSUM), expected);
      return sample;
    } finally {
      await database.query(`DROP TABLE ${STREAM}`);
    }
  },
};

/** Its time is the longest that one message took to be visible in the hypertable. */
export const liveLatency: Entrant = {
  label: 'timebase-replicator',
  run: (lab, messages) =>
    withMarket(0, async (server, database) => {
      const { file, args, env } = command(lab, server, database, []);
      const child = spawn(file, args, { env: { ...env, ROOT_LOG_LEVEL: 'error' }, stdio: 'inherit' });
      const exit = once(child, 'exit');
      try {
        const millis = await measureLatency(server, database.query, messages);
        // One more message went first, to find the replicator ready.
        expectSame(await database.rows(CHECKSUM), await reference(lab, messages + 1));
        return { seconds: Math.max(...millis) / 1000 };
      } finally {
        child.kill();
        await exit;
      }
    }),
};

/** The replicator names its tables itself and resumes from them, so each run gets a database of its own. */
async function withMarket<T>(
  messages: number,
  work: (server: MarketServer, database: TestDatabase) => Promise<T>,
): Promise<T> {
  const database = await createTestDatabase('timescale');
  const server = await startMarketServer(messages);
  return work(server, database).finally(() => Promise.all([server.close(), database.drop()]));
}

function command(lab: Lab, server: MarketServer, target: TestDatabase, args: string[]): Command {
  return rowlineCommand(
    lab,
    [inCheckout('packages/timebase-replicator/bin/timebase-replicator.js'), ...args],
    {
      ...server.env,
      POSTGRES_HOST: target.host,
      POSTGRES_PORT: `${target.port}`,
      POSTGRES_DATABASE: target.database,
      POSTGRES_USERNAME: target.credentials.username,
      POSTGRES_PASSWORD: target.credentials.password,
      POSTGRES_SSL_MODE: 'disable',
    },
  );
}

function csv(lab: Lab, messages: number): Promise<string> {
  return lab.once(`market csv ${messages}`, async () => {
    const path = lab.newPath('market');
    await writeCsv(path, messages);
    return path;
  });
}

/** The checksum of the messages, as PostgreSQL reads them from their CSV. */
function reference(lab: Lab, messages: number): Promise<unknown> {
  return lab.once(`market checksum ${messages}`, async () => {
    const database = await lab.database('timescale');
    // A temporary table takes over the hypertable's columns, and has no indexes to fill.
    await database.query(
      `${CREATE_TABLE}; CREATE TEMPORARY TABLE ${STREAM} AS TABLE ${STREAM}; DROP TABLE public.${STREAM}`,
    );
    const types = await database.query(
      `SELECT attname, format_type(atttypid, NULL) AS type FROM pg_attribute WHERE attrelid = '${STREAM}'::regclass`,
    );
    const cells = CSV_COLUMNS.split(', ').map(
      (name, index) => `cells[${index + 1}]::${types.find(({ attname }) => attname === name)?.type}`,
    );
    await inPieces(await csv(lab, messages), (lines) =>
      database.query(
        `INSERT INTO ${STREAM} (${CSV_COLUMNS}) SELECT ${cells.join(', ')}
         FROM string_to_table('${lines.join(';')}', ';') AS line, string_to_array(line, ',', '') AS cells`,
      ),
    );
    return database.rows(CHECKSUM).finally(() => database.query(`DROP TABLE ${STREAM}`));
  });
}
