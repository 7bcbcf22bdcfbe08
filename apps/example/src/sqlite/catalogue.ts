import type { Catalogue, TableColumn } from '@rowline/sql';
import type { Database } from 'node-sqlite3-wasm';
import type { SqliteConnection } from './connection';
import { columnType } from './types';

export interface ColumnInfo {
  readonly name: string;
  readonly type: string;
  readonly notnull: number;
  readonly dflt_value: string | null;
  readonly pk: number;
  readonly hidden: number;
}

interface IndexInfo {
  readonly origin: string;
  readonly isKey: number;
  /** A JSON list, with `null` for an expression. */
  readonly columns: string;
}

const INDEXES = `
  SELECT origin, "unique" AND NOT partial AS isKey,
    (SELECT json_group_array(name ORDER BY seqno) FROM pragma_index_info(list.name)) AS columns
  FROM pragma_index_list(?1) AS list ORDER BY origin = 'pk' DESC`;

const RELATION = `
  SELECT name, type,
    EXISTS (SELECT 1 FROM sqlite_schema WHERE type = 'trigger' AND tbl_name = ?1 COLLATE NOCASE)
    OR EXISTS (SELECT 1 FROM pragma_foreign_key_list(?1) WHERE "table" = ?1 COLLATE NOCASE) AS hasSideEffects
  FROM sqlite_schema WHERE type IN ('table', 'view') AND name = ?1 COLLATE NOCASE`;

export function columnsOf(handle: Database, relation: string): ColumnInfo[] {
  return handle.all('SELECT * FROM pragma_table_xinfo(?)', relation) as unknown as ColumnInfo[];
}

function tableColumn(info: ColumnInfo, isRowId: boolean): TableColumn {
  return {
    name: info.name,
    type: columnType(info.type) ?? { kind: 'text', refusesNul: true },
    nativeType: info.type,
    nullable: !info.notnull && !isRowId,
    hasDefault: info.dflt_value !== null || isRowId,
    identity: isRowId ? 'by-default' : undefined,
    generated: info.hidden > 0,
  };
}

export const catalogue: Catalogue<SqliteConnection> = {
  table: (connection, { schema = 'main', name }) =>
    connection.use((handle) => {
      const relation = handle.get(RELATION, name);
      if (!relation || schema !== 'main') return undefined;
      const columns = columnsOf(handle, name);
      const indexes = handle.all(INDEXES, name) as unknown as IndexInfo[];
      const namesIn = (index: IndexInfo): string[] => JSON.parse(index.columns);
      // An INTEGER PRIMARY KEY is the row's own id, and the only primary key that has no index.
      const rowId = indexes[0]?.origin === 'pk' ? undefined : columns.find((column) => column.pk > 0);
      const rowIdKeys = rowId ? [[rowId.name]] : [];
      const keys = indexes.filter((index) => index.isKey).map(namesIn);
      return {
        name: relation.name as string,
        columns: columns.map((column) => tableColumn(column, column === rowId)),
        uniqueKeys: [...rowIdKeys, ...keys.filter((key) => key.every((part) => part !== null))],
        indexedColumns: [...rowIdKeys, ...indexes.map(namesIn)].flatMap(([first]) => first ?? []),
        isView: relation.type === 'view',
        hasSideEffects: Boolean(relation.hasSideEffects),
        foldsCase: true,
      };
    }),
};
