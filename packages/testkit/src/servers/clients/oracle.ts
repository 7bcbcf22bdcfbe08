import { hostAndPort } from '../address';
import { type Client, textRow } from '../client';

/** On Oracle, a test's database is a user with its schema. A session takes one statement at a time. */
export const oracleClient: Client = {
  async connect(address) {
    const { default: oracledb } = await import('oracledb');
    const connection = await oracledb.getConnection({
      connectString: `${hostAndPort(address)}/${address.database}`,
      user: address.credentials.username,
      password: address.credentials.password,
    });
    const asText: unknown[] = [oracledb.DB_TYPE_NUMBER, oracledb.DB_TYPE_CLOB, oracledb.DB_TYPE_NCLOB];
    // Oracle has no BEGIN. Here it turns auto-commit off until COMMIT or ROLLBACK, as on the other servers.
    let autoCommit = true;
    return {
      async query(sql) {
        if (/^(BEGIN|COMMIT|ROLLBACK)$/i.test(sql)) {
          autoCommit = sql.toUpperCase() !== 'BEGIN';
          if (!autoCommit) return [];
        }
        const { rows = [] } = await connection.execute<object>(sql, [], {
          autoCommit,
          outFormat: oracledb.OUT_FORMAT_OBJECT,
          fetchTypeHandler: ({ dbType }) => (asText.includes(dbType) ? { type: oracledb.STRING } : undefined),
        });
        return rows.map(textRow);
      },
      close: () => connection.close(),
    };
  },
  jdbcUrl: (address) => `jdbc:oracle:thin:@//${hostAndPort(address)}/${address.database}`,
  async createDatabase(admin, server, name) {
    const password = `Pw_${name}`;
    await admin.query(`CREATE USER ${name} IDENTIFIED BY "${password}"`);
    await admin.query(`GRANT DBA, UNLIMITED TABLESPACE TO ${name}`);
    return { ...server, credentials: { username: name, password } };
  },
  async dropDatabase(admin, name) {
    const sessions = await admin.query(
      `SELECT sid || ',' || serial# AS "id" FROM v$session WHERE username = UPPER('${name}')`,
    );
    for (const { id } of sessions) {
      await admin.query(`ALTER SYSTEM KILL SESSION '${id}' IMMEDIATE`).catch(() => {});
    }
    await admin.query(`DROP USER ${name} CASCADE`);
  },
  createUser: ({ username, password }) => [
    `CREATE USER ${username} IDENTIFIED BY "${password}"`,
    `GRANT CREATE SESSION TO ${username}`,
  ],
  dropUser: (username) => `DROP USER ${username} CASCADE`,
  grantee: (username) => username,
};
