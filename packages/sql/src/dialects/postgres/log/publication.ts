import { logLost } from '../../../log/errors';
import { qualifiedName } from '../../../table';
import type { PostgresConnection } from '../connection/connection';
import { quoteText, syntax } from '../syntax';
import type { PublishedTable } from './describe';

/** A statement that waits for a lock makes others wait behind it, so it soon gives up, and is tried again. */
const BRIEFLY = "SET LOCAL lock_timeout = '5s';";

/** Makes a publication hold exactly these tables. Says whether that changed anything. */
export async function publish(
  connection: PostgresConnection,
  name: string,
  tables: readonly PublishedTable[],
): Promise<boolean> {
  const { rows } = await connection.query(
    `SELECT b.pubinsert AND b.pubupdate AND b.pubdelete AND b.pubtruncate AND b.pubviaroot
       AND coalesce(to_jsonb(m) ->> 'prqual', to_jsonb(m) ->> 'prattrs') IS NULL, m.prrelid, m.prrelid::regclass
     FROM pg_publication b LEFT JOIN pg_publication_rel m ON m.prpubid = b.oid WHERE b.pubname = ${quoteText(name)}`,
  );
  if (rows.some(([isWhole]) => isWhole !== 't')) {
    throw logLost(`the publication ${name} was altered, and leaves changes out`);
  }
  const members = new Map(rows.flatMap(([, oid, table]) => (oid ? [[oid, table]] : [])));
  const wanted = new Set(tables.map(({ oid }) => oid));
  const added = tables.filter(({ oid }) => !members.has(oid)).map((table) => qualifiedName(syntax, table));
  const dropped = [...members].filter(([oid]) => !wanted.has(oid)).map(([, table]) => table);
  const statements = [
    ...(rows.length === 0 ? [`CREATE PUBLICATION ${name} WITH (publish_via_partition_root)`] : []),
    ...dropped.map((table) => `ALTER PUBLICATION ${name} DROP TABLE ONLY ${table}`),
    ...added.map((table) => `ALTER PUBLICATION ${name} ADD TABLE ONLY ${table}`),
  ];
  if (statements.length > 0) await connection.query(`${BRIEFLY} ${statements.join('; ')}`);
  return statements.length > 0;
}

/** Says whether there was one. */
export async function dropPublication(connection: PostgresConnection, name: string): Promise<boolean> {
  const { rows } = await connection.query('SELECT FROM pg_publication WHERE pubname = $1', [name]);
  if (rows.length > 0) await connection.query(`DROP PUBLICATION ${name}`);
  return rows.length > 0;
}
