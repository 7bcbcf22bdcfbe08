import { hostAndPort } from '../address';
import { type Client, literal, type TextRow } from '../client';

export const postgresClient: Client = {
  async connect({ host, port, database, credentials }) {
    const { default: pg } = await import('pg');
    const client = new pg.Client({
      host,
      port,
      database,
      user: credentials.username,
      password: credentials.password,
      types: { getTypeParser: () => (text: unknown) => text },
    });
    // Tests end sessions on purpose; the next query reports it.
    client.on('error', () => {});
    await client.connect();
    return {
      query: async (sql) => [await client.query<TextRow>(sql)].flat().at(-1)?.rows ?? [],
      close: () => client.end(),
    };
  },
  jdbcUrl: (address) => `jdbc:postgresql://${hostAndPort(address)}/${address.database}`,
  async createDatabase(admin, server, name) {
    // Some images install TimescaleDB in template1, so start from the pristine template.
    await admin.query(`CREATE DATABASE ${name} TEMPLATE template0`);
    return { ...server, database: name };
  },
  async dropDatabase(admin, name) {
    await admin.query(`DROP DATABASE IF EXISTS ${name} WITH (FORCE)`);
  },
  createUser: ({ username, password }) => [`CREATE ROLE ${username} LOGIN PASSWORD ${literal(password)}`],
  dropUser: (username) => `DROP ROLE IF EXISTS ${username}`,
  grantee: (username) => username,
};
