import { hostAndPort } from '../address';
import { type Client, literal, type TextRow } from '../client';

const grantee = (username: string): string => `'${username}'@'%'`;

export const mysqlClient: Client = {
  async connect({ host, port, database, credentials }) {
    const { createConnection } = await import('mysql2/promise');
    const connection = await createConnection({
      host,
      port,
      database,
      user: credentials.username,
      password: credentials.password,
      charset: 'utf8mb4',
      multipleStatements: true,
      allowPublicKeyRetrieval: true,
      typeCast: (field) => field.string('utf8'),
    });
    // Tests end sessions on purpose; the next query reports it.
    connection.on('error', () => {});
    return {
      async query(sql) {
        const [result, fields] = await connection.query(sql);
        if (!Array.isArray(result)) return [];
        // After several statements, `fields` has one entry for each: a list of columns, or nothing.
        const several = fields[0] === undefined || Array.isArray(fields[0]);
        const last: unknown = several ? result.at(-1) : result;
        return Array.isArray(last) ? (last as TextRow[]) : [];
      },
      close: async () => connection.destroy(),
    };
  },
  jdbcUrl: (address) => `jdbc:${address.kind}://${hostAndPort(address)}/${address.database}`,
  async createDatabase(admin, server, name) {
    await admin.query(`CREATE DATABASE ${name} CHARACTER SET utf8mb4`);
    return { ...server, database: name };
  },
  async dropDatabase(admin, name) {
    // An open transaction would hold the drop back for ever.
    const sessions = await admin.query(`SELECT id FROM information_schema.processlist WHERE db = '${name}'`);
    for (const { id } of sessions) await admin.query(`KILL ${id}`).catch(() => {});
    await admin.query(`DROP DATABASE IF EXISTS ${name}`);
  },
  createUser: ({ username, password }) => [
    `CREATE USER ${grantee(username)} IDENTIFIED BY ${literal(password.replaceAll('\\', '\\\\'))}`,
  ],
  dropUser: (username) => `DROP USER IF EXISTS ${grantee(username)}`,
  grantee,
};
