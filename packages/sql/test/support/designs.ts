import { fitName, listTables, targetName } from '@rowline/sql';
import { designTables, openDdl, readSchema } from '@rowline/sql/design';

/** Designs a copy of all of one session's tables for another's database. */
export async function designCopy(from, to, target) {
  const list = await listTables(from);
  const source = await readSchema(from, list.tables);
  const { syntax } = to.dialect;
  const naming = { source: list, target: target ?? (await listTables(to)), syntax };
  const ddl = await openDdl(to);
  const design = await designTables({
    source,
    target: { tables: [], sequences: [] },
    tables: source.tables,
    ddl,
    syntax,
    fit: (name) => fitName(name, naming),
    place: (table) => targetName(table, naming),
    probe: async (sql) => (await to.query(sql)).rows.length > 0,
  });
  const statements = [
    ...design.prerequisites.flatMap((step) => step.statements),
    ...design.tables.flatMap((table) => [
      ...table.create,
      ...table.afterLoad.flatMap((step) => step.statements),
    ]),
    ...design.foreignKeys.flatMap(({ add, validate }) => (validate ? [add, validate] : [add])),
  ];
  return { ...design, ddl, statements };
}

/** A PostgreSQL schema with the things that SQL Server and Oracle have no plain equal of. */
export const AWKWARD_SCHEMA = `
CREATE SCHEMA sales;
CREATE TABLE store (id serial PRIMARY KEY, code varchar(9) UNIQUE, open boolean NOT NULL DEFAULT true,
  made timestamptz DEFAULT now(), manager int, note text DEFAULT 'it''s', CHECK (manager > 0));
CREATE TABLE staff (id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, email varchar(50), gone date,
  store int REFERENCES store ON UPDATE CASCADE, pay numeric(8,2), yearly numeric(10,2) GENERATED ALWAYS AS (pay * 12) STORED,
  UNIQUE (store, pay));
ALTER TABLE store ADD FOREIGN KEY (manager) REFERENCES staff ON DELETE SET NULL;
CREATE UNIQUE INDEX staff_email ON staff (email) WHERE gone IS NULL;
CREATE INDEX staff_lower ON staff (lower(email));
CREATE INDEX store_note ON store (note);
CREATE TABLE sales.day (day date PRIMARY KEY, token uuid DEFAULT gen_random_uuid());
COMMENT ON COLUMN store.code IS 'As on the door'`;
