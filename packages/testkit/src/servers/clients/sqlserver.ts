import { hostAndPort } from '../address';
import { type Client, literal, textRow } from '../client';

export const sqlServerClient: Client = {
  async connect({ host, port, database, credentials }) {
    const { default: mssql } = await import('mssql');
    // A pool of exactly one keeps a transaction on its connection between queries.
    const pool = new mssql.ConnectionPool({
      server: host,
      port,
      database,
      user: credentials.username,
      password: credentials.password,
      pool: { min: 1, max: 1 },
      requestTimeout: 60_000,
      options: { encrypt: false, trustServerCertificate: true },
    });
    pool.on('error', () => {});
    await pool.connect();
    return {
      async query(sql) {
        const { recordsets } = await pool.request().batch<object>(sql);
        return (recordsets.at(-1) ?? []).map(textRow);
      },
      close: () => pool.close(),
    };
  },
  jdbcUrl: (address) =>
    `jdbc:sqlserver://${hostAndPort(address)};databaseName=${address.database};encrypt=false`,
  async createDatabase(admin, server, name) {
    await admin.query(`CREATE DATABASE ${name}`);
    return { ...server, database: name };
  },
  async dropDatabase(admin, name) {
    const sessions = await admin.query(
      `SELECT session_id FROM sys.dm_exec_sessions WHERE database_id = DB_ID('${name}')`,
    );
    for (const { session_id } of sessions) await admin.query(`KILL ${session_id}`).catch(() => {});
    await admin.query(`DROP DATABASE IF EXISTS ${name}`);
  },
  createUser: ({ username, password }) => [
    `CREATE LOGIN ${username} WITH PASSWORD = ${literal(password)}`,
    `CREATE USER ${username} FOR LOGIN ${username}`,
  ],
  dropUser: (username) => `DROP LOGIN ${username}`,
  grantee: (username) => username,
};
