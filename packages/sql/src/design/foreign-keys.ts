import type { ForeignKeySchema, QualifiedName, TableSchema } from '../dialect';
import { displayName, findByName } from '../table';
import { itemLabel } from './indexes';
import { withPartitions } from './item-names';
import type { Workspace } from './table';
import type { ForeignKeyDesign } from './types';

export function designForeignKeys(workspace: Workspace): ForeignKeyDesign[] {
  const { context, names, existing } = workspace;
  const { kinship, ddl, fit, place } = context;
  const piecesOf = (table: TableSchema): TableSchema[] =>
    kinship === 'product' ? withPartitions(table) : [table];
  const wholeTables = new Map(
    context.source.tables.flatMap((whole) =>
      piecesOf(whole).map((piece) => [displayName(piece), whole] as const),
    ),
  );

  const design = (whole: TableSchema, piece: TableSchema, key: ForeignKeySchema): ForeignKeyDesign[] => {
    const omit = (reason: string, kind = 'foreign key'): [] => {
      context.leaveOut({ kind, name: itemLabel(piece, key.name), reason });
      return [];
    };
    const parent = wholeTables.get(displayName(key.parent));
    const parentName: QualifiedName = place(key.parent);
    if (!parent && !existing.has(displayName(parentName))) {
      return omit(`it refers to ${displayName(key.parent)}, which is not copied`);
    }
    if (parent && kinship !== 'product' && !hasUniqueKey(parent, key.parentColumns)) {
      return omit(`the columns that it refers to are no unique key of ${displayName(parent)}`);
    }
    const table = place(piece);
    const { name, exists } = names.claim(table, 'foreignKey', key.name);
    const ownName = (of: TableSchema | undefined) => (column: string) =>
      fit(findByName(of?.columns ?? [], column, true)?.name ?? column);
    const mapped: ForeignKeySchema = {
      ...key,
      name,
      columns: key.columns.map(ownName(whole)),
      parent: parentName,
      parentColumns: key.parentColumns.map(ownName(parent)),
      definition: kinship === 'product' ? key.definition : undefined,
    };
    const isPartitioned = kinship === 'product' && [piece, parent].some((end) => end?.partitions);
    const { add, validate, lacks } = ddl.addForeignKey(table, mapped, isPartitioned);
    for (const clause of lacks) omit(`the target has no ${clause}`, 'part of the foreign key');
    return [
      {
        label: `foreign key ${itemLabel(table, name)}`,
        table,
        name,
        tables: parent ? [place(whole), place(parent)] : [place(whole)],
        add: exists ? undefined : add,
        validate: key.isUnchecked ? undefined : validate,
      },
    ];
  };

  return context.tables.flatMap((whole) =>
    piecesOf(whole).flatMap((piece) => piece.foreignKeys.flatMap((key) => design(whole, piece, key))),
  );
}

/** MySQL lets a foreign key refer to any index. */
function hasUniqueKey({ indexes }: TableSchema, columns: readonly string[]): boolean {
  const wanted = new Set(columns.map((column) => column.toLowerCase()));
  return indexes.some(
    ({ role, parts, where }) =>
      role !== 'index' &&
      where === undefined &&
      parts.length === wanted.size &&
      parts.every(({ column = '' }) => wanted.has(column.toLowerCase())),
  );
}
