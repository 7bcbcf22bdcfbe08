import { quoted, RowlineError } from '@rowline/core';
import type { Barrier, Fence, FenceRequest } from '../../../dialect';
import { displayName, qualifiedName, type TableName } from '../../../table';
import type { OracleConnection } from '../connection/connect';
import { isDenied, oracleNumber } from '../errors';
import { tablesOf } from '../read/query-tables';
import { findRelation, type Relation } from '../schema/relations';
import { syntax } from '../syntax';

const NOT_COMPILED = 6550;

const ROLE = `SELECT SYS_CONTEXT('USERENV', 'DATABASE_ROLE') FROM DUAL`;

const VIEW_SOURCES = `SELECT d.referenced_owner, d.referenced_name, d.referenced_link_name FROM all_dependencies d
WHERE d.owner = :p0 AND d.name = :p1 AND d.type = 'VIEW' AND d.referenced_type IN ('TABLE', 'VIEW', 'SYNONYM')`;

/** Given no SCN, the function takes the current one. It then waits only for transactions begun before it. */
const WAIT = `DECLARE
  fence_scn NUMBER := TO_NUMBER(:noted);
BEGIN
  IF SYS.DBMS_UTILITY.WAIT_ON_PENDING_DML(:names, 1, fence_scn) THEN
    :ended := 'Y';
  END IF;
  :taken := TO_CHAR(fence_scn);
END;`;

const TRANSACTIONS = `SELECT RAWTOHEX(t.xid), s.sid, s.serial#, t.inst_id, s.username, s.program
FROM gv$transaction t LEFT JOIN gv$session s ON s.inst_id = t.inst_id AND s.saddr = t.ses_addr`;

const LOCKING = `WHERE t.start_scn <= TO_NUMBER(:p0) AND EXISTS (SELECT 1 FROM gv$locked_object l
  WHERE l.inst_id = t.inst_id AND l.xidusn = t.xidusn AND l.xidslot = t.xidslot AND l.xidsqn = t.xidsqn`;

const OPEN: Barrier = { blockers: async () => [] };

export async function fence(connection: OracleConnection, { table, query }: FenceRequest): Promise<Fence> {
  const none = (reason: string): Fence => ({
    guarantee: `none, because ${reason}`,
    raise: async () => OPEN,
  });
  if ((await connection.query(ROLE)).rows[0]?.[0] !== 'PRIMARY') {
    return none('a standby cannot see the open transactions of its primary');
  }
  const names = table ? [table] : tablesOf(query).map((reference) => reference.table);
  const { tables, isComplete } = await baseTables(connection, names);
  if (!isComplete && (await transactions(connection))) return databaseFence(connection);
  const grant = 'this role cannot see the tables behind the query, nor GV$TRANSACTION and GV$SESSION';
  if (tables.length === 0) return none(grant);
  const covered = `the transactions that are writing to ${tables.map(displayName).join(', ')}`;
  return {
    guarantee: isComplete ? covered : `${covered}, but no others: ${grant}`,
    raise: tableBarriers(connection, tables),
  };
}

/** The tables behind some names, through synonyms and views. */
async function baseTables(
  connection: OracleConnection,
  names: readonly TableName[],
): Promise<{ tables: Relation[]; isComplete: boolean }> {
  const found = new Map<string, Relation>();
  let isComplete = true;
  const visit = async (name: TableName): Promise<boolean> => {
    const relation = await findRelation(connection, name);
    if (!relation || found.has(relation.id)) return relation !== undefined;
    found.set(relation.id, relation);
    if (!relation.isView) return true;
    const { rows } = await connection.query(VIEW_SOURCES, [relation.schema, relation.name]);
    if (rows.length === 0) isComplete = false;
    for (const [schema, source, link] of rows) {
      if (link || !(await visit({ schema: schema as string, name: source as string }))) isComplete = false;
    }
    return true;
  };
  for (const name of names) await visit(name);
  const tables = [...found.values()].filter(({ isView, schema }) => !isView && schema !== 'SYS');
  return { tables, isComplete: isComplete && tables.length > 0 };
}

/** Open transactions by id, each described. `undefined` if the role may not see them. */
async function transactions(
  connection: OracleConnection,
  condition = '',
  parameters: string[] = [],
): Promise<Map<string, string> | undefined> {
  try {
    const { rows } = await connection.query(`${TRANSACTIONS}\n${condition}`, parameters);
    return new Map(
      rows.map(([id, sid, serial, instance, user, program]) => [
        id as string,
        sid
          ? `session ${sid},${serial},@${instance} (user ${quoted(user ?? '')}, program ${quoted(program ?? '')})`
          : `transaction ${id}, which has no session`,
      ]),
    );
  } catch (error) {
    if (isDenied(error)) return undefined;
    throw error;
  }
}

function databaseFence(connection: OracleConnection): Fence {
  const list = async (): Promise<Map<string, string>> => {
    const open = await transactions(connection);
    if (open) return open;
    throw new RowlineError(
      'fatal',
      'FENCE_DENIED',
      'the role may no longer read GV$TRANSACTION and GV$SESSION',
    );
  };
  return {
    guarantee: 'the transactions that have changed anything in the database',
    async raise(_candidates, earlier) {
      const noted = new Set<string>(earlier === undefined ? (await list()).keys() : JSON.parse(earlier));
      if (noted.size === 0) return OPEN;
      return {
        noted: JSON.stringify([...noted]),
        blockers: async () => [...(await list())].filter(([id]) => noted.has(id)).map(([, who]) => who),
      };
    },
  };
}

function tableBarriers(connection: OracleConnection, tables: readonly Relation[]): Fence['raise'] {
  const names = tables.map((table) => qualifiedName(syntax, table)).join(',');
  const lockers = `${LOCKING} AND l.object_id IN (${tables.map(({ id }) => id).join(', ')}))`;
  let seesSessions = true;
  const describe = async (scn: string): Promise<string[]> => {
    const open = seesSessions ? await transactions(connection, lockers, [scn]) : undefined;
    seesSessions = open !== undefined;
    if (open?.size) return [...open.values()];
    return [`a transaction that began before SCN ${scn} (SELECT_CATALOG_ROLE lets Rowline name its session)`];
  };
  return async (_candidates, earlier) => {
    const { ended, taken } = await waitForWriters(connection, names, earlier ?? null);
    if (ended) return OPEN;
    return {
      noted: taken,
      blockers: async () => ((await waitForWriters(connection, names, taken)).ended ? [] : describe(taken)),
    };
  };
}

/** Waits for a second at most. */
async function waitForWriters(
  connection: OracleConnection,
  names: string,
  noted: string | null,
): Promise<{ ended: string | null; taken: string }> {
  const out = { dir: connection.driver.BIND_OUT, type: connection.driver.DB_TYPE_VARCHAR };
  try {
    const { outBinds } = await connection.execute(WAIT, { noted, names, ended: out, taken: out });
    return outBinds as unknown as { ended: string | null; taken: string };
  } catch (error) {
    if (oracleNumber(error) !== NOT_COMPILED) throw error;
    const message =
      'waiting for late commits needs a right that the role lacks: GRANT EXECUTE ON SYS.DBMS_UTILITY';
    throw new RowlineError('config', 'FENCE_DENIED', message, { option: 'credentials' });
  }
}
