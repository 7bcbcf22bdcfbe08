import { cdcSource } from '@rowline/cdcsource';
import { createTestDatabase, describeSource } from '@rowline/testkit';
import { login, onLoggingServer } from '../../packages/cdcsource/test/support';

for (const kind of ['postgres', 'mariadb']) {
  onLoggingServer(kind, (home) =>
    describeSource({
      name: 'cdcsource',
      async create(ids) {
        const db = await createTestDatabase(home.server);
        await db.query('CREATE TABLE notes (id int PRIMARY KEY)');
        const add = (more) => db.query(`INSERT INTO notes VALUES ${more.map((id) => `(${id})`)}`);
        if (ids.length > 0) await add(ids);
        return { source: () => cdcSource(login(db)), add, drop: () => db.drop() };
      },
    }),
  );
}
