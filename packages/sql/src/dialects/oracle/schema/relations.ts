import type { TableName } from '../../../table';
import type { OracleConnection } from '../connection/connect';
import { foldName } from '../syntax';

/** A table or view, as the catalogue spells it. */
export interface Relation extends Required<TableName> {
  readonly isView: boolean;
  readonly isTemporary: boolean;
  readonly id: string;
  /** Changes with TRUNCATE. A view or a partitioned table has none. */
  readonly segmentId: string | null;
}

/** Synonyms may form a loop. */
const MOST_SYNONYMS = 8;

const OBJECTS = `SELECT o.owner, o.object_name, o.object_type, o.temporary, o.object_id, o.data_object_id
FROM all_objects o
WHERE o.owner IN (:p0, :p1) AND o.object_name IN (:p2, :p3) AND o.object_type IN ('TABLE', 'VIEW')
ORDER BY CASE o.owner WHEN :p0 THEN 0 ELSE 1 END, CASE o.object_name WHEN :p2 THEN 0 ELSE 1 END`;

const SYNONYMS = `SELECT s.table_owner, s.table_name, s.db_link
FROM all_synonyms s
WHERE s.owner IN (:p0, :p1) AND s.synonym_name IN (:p2, :p3)
ORDER BY CASE s.owner WHEN :p0 THEN 0 ELSE 1 END, CASE s.synonym_name WHEN :p2 THEN 0 ELSE 1 END`;

/** Finds a name as spelled, else as Oracle folds it, else through synonyms. Not over database links. */
export async function findRelation(
  connection: OracleConnection,
  { schema, name }: TableName,
  synonyms = 0,
): Promise<Relation | undefined> {
  const owner = schema ?? connection.schema;
  const names = [name, foldName(name)];
  const [object] = (await connection.query(OBJECTS, [owner, foldName(owner), ...names])).rows;
  if (object) {
    const [objectOwner, objectName, type, temporary, id, segmentId = null] = object;
    const found = { schema: objectOwner as string, name: objectName as string, id: id as string, segmentId };
    return { ...found, isView: type === 'VIEW', isTemporary: temporary === 'Y' };
  }
  const otherOwner = schema === undefined ? 'PUBLIC' : foldName(schema);
  const [synonym] = (await connection.query(SYNONYMS, [owner, otherOwner, ...names])).rows;
  const [targetOwner, targetName, link] = synonym ?? [];
  if (!targetOwner || !targetName || link || synonyms === MOST_SYNONYMS) return undefined;
  return findRelation(connection, { schema: targetOwner, name: targetName }, synonyms + 1);
}
