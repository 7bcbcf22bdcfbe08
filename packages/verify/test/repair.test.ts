import { expect, test } from 'vitest';
import { between, brief, isPostgres, series } from './support';

const PAIRS = [
  ['mariadb', 'postgres'],
  ['postgres', 'mariadb'],
];

between([['postgres', 'postgres']], (ends) => {
  test('does not delete sound rows of a table with no key where that would cascade', async () => {
    await ends.both(`CREATE TABLE tags (code text UNIQUE, n int); INSERT INTO tags VALUES ('a', 1);
      CREATE TABLE uses (code text REFERENCES tags (code) ON DELETE CASCADE); INSERT INTO uses VALUES ('a')`);
    await ends.target.query('UPDATE tags SET n = 2');
    expect((await ends.table('tags', { repair: true })).refusal).toContain('cascade');
    expect(await ends.target.rows('SELECT * FROM uses')).toEqual([['a']]);
  });

  test('deletes nothing from a table that others inherit from', async () => {
    await ends.both(`CREATE TABLE city (id int PRIMARY KEY); CREATE TABLE capital () INHERITS (city);
      INSERT INTO capital VALUES (1)`);
    await ends.target.query('INSERT INTO city VALUES (1)');
    expect(await ends.table('city', { repair: true })).toMatchObject({
      extra: 1,
      refusal: expect.stringContaining('inherit'),
    });
    expect(await ends.target.rows('SELECT * FROM capital')).toEqual([['1']]);
  });
});

between(PAIRS, (ends) => {
  const { from, to, both } = ends;
  const onSource = async (...statements) => {
    for (const sql of statements) await ends.source.query(sql);
  };
  const onTarget = async (...statements) => {
    for (const sql of statements) await ends.target.query(sql);
  };
  /** Repairs, checks the result with plain queries, and gives what was written to each table. */
  const repair = async (...tables) => {
    const report = await ends.verify(tables, { repair: true });
    expect(report.tables.filter(({ status }) => status !== 'equal')).toEqual([]);
    for (const table of tables) {
      const rowsOf = async (db) =>
        (await db.rows(`SELECT * FROM ${table}`)).map((row) => JSON.stringify(row)).sort();
      expect(await rowsOf(ends.target)).toEqual(await rowsOf(ends.source));
    }
    const written = ({ target, repair }) => [target.split('.')[1], Object.values(repair)];
    return Object.fromEntries(report.tables.map(written));
  };

  test('writes only what differs, and nothing in a dry run', async () => {
    await both('CREATE TABLE plain (id int PRIMARY KEY, n int)');
    await onSource(`INSERT INTO plain SELECT seq, seq FROM ${series(from, 5000)}`);
    await onTarget(
      `INSERT INTO plain SELECT seq + 2, seq + 2 FROM ${series(to, 5001)}`,
      'UPDATE plain SET n = NULL WHERE id = 77',
    );
    const dry = await ends.table('plain', { repair: true, dryRun: true });
    expect(dry).toMatchObject({ status: 'different', repair: { inserted: 2, updated: 1, deleted: 3 } });
    expect(await repair('plain')).toEqual({ plain: [2, 1, 3] });
  });

  test('writes parents before children, and deletes a parent only once its children have moved', async () => {
    await both(
      'CREATE TABLE c_top (id int PRIMARY KEY)',
      'CREATE TABLE b_mid (id int PRIMARY KEY, up int, FOREIGN KEY (up) REFERENCES c_top (id) ON DELETE CASCADE)',
      'CREATE TABLE a_low (id int PRIMARY KEY, up int, FOREIGN KEY (up) REFERENCES b_mid (id) ON DELETE CASCADE)',
    );
    await onSource(
      'INSERT INTO c_top VALUES (2)',
      'INSERT INTO b_mid VALUES (1, 2), (2, 2)',
      'INSERT INTO a_low VALUES (1, 1), (2, 2)',
    );
    await onTarget(
      'INSERT INTO c_top VALUES (1)',
      'INSERT INTO b_mid VALUES (1, 1), (3, 1)',
      'INSERT INTO a_low VALUES (1, 1), (3, 3)',
    );
    expect(await repair('a_low', 'b_mid', 'c_top')).toEqual({
      a_low: [1, 0, 1],
      b_mid: [1, 1, 1],
      c_top: [1, 0, 1],
    });
  });

  test('writes a chain of rows that refer to later ones, and deletes another', async () => {
    await both('CREATE TABLE chain (id int PRIMARY KEY, up int, FOREIGN KEY (up) REFERENCES chain (id))');
    await onSource(
      `INSERT INTO chain SELECT seq, NULL FROM ${series(from, 40)}`,
      'UPDATE chain SET up = id + 1 WHERE id < 40',
    );
    await onTarget(
      `INSERT INTO chain SELECT seq + 100, NULL FROM ${series(to, 40)}`,
      'UPDATE chain SET up = id - 1 WHERE id > 101',
    );
    expect(await repair('chain')).toEqual({ chain: [40, 0, 40] });
  });

  test('writes and deletes rows that refer to each other', async () => {
    await both(
      'CREATE TABLE team (id int PRIMARY KEY, boss int)',
      'CREATE TABLE staff (id int PRIMARY KEY, team int NOT NULL, FOREIGN KEY (team) REFERENCES team (id))',
      'ALTER TABLE team ADD FOREIGN KEY (boss) REFERENCES staff (id)',
    );
    const pair = (id) => [
      `INSERT INTO team VALUES (${id}, NULL)`,
      `INSERT INTO staff VALUES (${id}, ${id})`,
      `UPDATE team SET boss = ${id}`,
    ];
    await onSource(...pair(1));
    await onTarget(...pair(2));
    expect(await repair('staff', 'team')).toEqual({ staff: [1, 0, 1], team: [1, 0, 1] });
  });

  test('writes and deletes rows that must refer to each other', async () => {
    await both(
      'CREATE TABLE shop (id int PRIMARY KEY, manager int NOT NULL UNIQUE)',
      'CREATE TABLE clerk (id int PRIMARY KEY, shop int NOT NULL)',
    );
    const pairs = (id) => [
      `INSERT INTO shop VALUES (${id}, ${id}), (5, 5)`,
      `INSERT INTO clerk VALUES (${id}, ${id}), (5, 5)`,
    ];
    await onSource(...pairs(1));
    await onTarget(
      ...pairs(2),
      'ALTER TABLE shop ADD FOREIGN KEY (manager) REFERENCES clerk (id)',
      'ALTER TABLE clerk ADD FOREIGN KEY (shop) REFERENCES shop (id)',
    );
    expect(await repair('clerk', 'shop')).toEqual({ clerk: [1, 0, 1], shop: [1, 0, 1] });
  });

  test('swaps unique values of rows that others refer to', async () => {
    await both(
      'CREATE TABLE users (id int PRIMARY KEY, email varchar(30) NOT NULL UNIQUE, seat int NOT NULL UNIQUE)',
      'CREATE TABLE posts (id int PRIMARY KEY, author int, FOREIGN KEY (author) REFERENCES users (id))',
    );
    await onSource(
      `INSERT INTO users VALUES (1, 'a@x', 1), (2, 'b@x', 2), (4, 'c@x', 3)`,
      'INSERT INTO posts VALUES (1, 1), (2, 4)',
    );
    await onTarget(
      `INSERT INTO users VALUES (1, 'b@x', 2), (2, 'a@x', 1), (3, 'c@x', 3)`,
      'INSERT INTO posts VALUES (1, 1), (2, 3)',
    );
    expect(await repair('posts', 'users')).toEqual({ posts: [0, 1, 0], users: [1, 2, 1] });
  });

  test('changes the case of a key, where the collation may not see it', async () => {
    await both('CREATE TABLE codes (code varchar(9) PRIMARY KEY, n int)');
    await onSource(`INSERT INTO codes VALUES ('abc', 1)`);
    await onTarget(`INSERT INTO codes VALUES ('ABC', 1)`);
    expect(await repair('codes')).toEqual({ codes: [1, 0, 1] });
  });

  test('deletes single rows of a table with no key, and keeps those that only look alike', async () => {
    await both('CREATE TABLE bag (a varchar(9), n int, f double precision)');
    await both(
      `INSERT INTO bag VALUES ('a', NULL, 1.5), ('a', NULL, 1.5), ('A', NULL, 1.5), ('a', NULL, 2.5)`,
    );
    await onSource(`INSERT INTO bag VALUES ('b', 1, 1.5), ('b', 1, 1.5)`);
    await onTarget(`INSERT INTO bag VALUES ('a', NULL, 1.5), ('z', 1, NULL)`);
    expect(await repair('bag')).toEqual({ bag: [2, 0, 2] });
    await onTarget(`INSERT INTO bag SELECT 'many', seq, 0 FROM ${series(to, 500)}`);
    expect(await repair('bag')).toEqual({ bag: [0, 0, 500] });
  });

  test("keeps the target's own columns when it removes a second copy of a row", async () => {
    await onSource(
      'CREATE TABLE twice (id int PRIMARY KEY, n int)',
      'INSERT INTO twice VALUES (1, 1), (2, 2)',
    );
    await onTarget(
      'CREATE TABLE twice (id int, n int, note varchar(9))',
      `INSERT INTO twice VALUES (1, 1, 'mine'), (1, 7, 'old'), (2, 2, 'two')`,
    );
    expect(await ends.table('twice', { repair: true, ignoreColumns: 'twice.note' })).toMatchObject({
      status: 'equal',
    });
    expect(await ends.target.rows('SELECT note FROM twice ORDER BY id')).toEqual([['mine'], ['two']]);
  });

  test('writes identity columns, leaves computed ones to the target, and moves the sequence on', async () => {
    const id = (kind) => (isPostgres(kind) ? 'GENERATED ALWAYS AS IDENTITY' : 'AUTO_INCREMENT');
    const create = (kind) =>
      `CREATE TABLE counted (id int ${id(kind)} PRIMARY KEY, n int, twice int GENERATED ALWAYS AS (n * 2) STORED)`;
    await onSource(create(from), 'INSERT INTO counted (n) VALUES (5), (6)');
    await onTarget(create(to));
    expect(await repair('counted')).toEqual({ counted: [2, 0, 0] });
    await onTarget('INSERT INTO counted (n) VALUES (7)');
    expect(await ends.target.rows('SELECT id FROM counted WHERE n = 7')).toEqual([['3']]);
  });

  test('repairs the other rows when the target cannot hold one, and says why', async () => {
    await onSource(
      'CREATE TABLE narrow (id int PRIMARY KEY, a varchar(9))',
      `INSERT INTO narrow VALUES (1, 'too long'), (2, 'ok')`,
    );
    await onTarget(
      'CREATE TABLE narrow (id int PRIMARY KEY, a varchar(3))',
      `INSERT INTO narrow VALUES (1, 'too')`,
    );
    const table = await ends.table('narrow', { repair: true });
    expect(brief(table)).toEqual(['changed 1 a']);
    expect(table).toMatchObject({
      repair: { inserted: 1, updated: 0 },
      refusal: expect.stringContaining('too long'),
    });
    expect(table.differences[0].columns[0].problem).toContain('the column holds 3');
  });
});
