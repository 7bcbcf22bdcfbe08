import type { Column } from '@rowline/core';
import type { ColumnRequest, ColumnSchema, Ddl, NewColumn, TypeChoice } from '../dialect';
import type { TableColumn, TableName } from '../table';
import { kinshipOf } from './design';
import type { ColumnOrigins } from './origin';
import { Requirements } from './requirements';

export interface LoneTableRequest {
  readonly ddl: Ddl;
  readonly name: TableName;
  /** By their names in the rows. */
  readonly columns: readonly Column[];
  readonly key: readonly string[];
  /** Those that the table has already, which take up room in its rows. */
  readonly present: readonly TableColumn[];
  readonly origins: ColumnOrigins | undefined;
  /** Whether a column may have a type that must first be made or installed, such as an enum. */
  readonly makesTypes: boolean;
  readonly nullsZeroDates: boolean;
  /** The target's name for a column. */
  fit(name: string): string;
  /** Whether a query gives a row in the target. */
  probe(sql: string): Promise<boolean>;
}

interface LoneTable {
  /** Make the types that the columns need. */
  readonly before: readonly string[];
  readonly columns: readonly NewColumn[];
}

/**
 * The columns of a table that is made for some rows, and not as the copy of a whole table. They get their types
 * as a copy's do, and nothing that would write or refuse a value of its own accord, such as a default or a check.
 */
export async function designColumns(request: LoneTableRequest): Promise<LoneTable> {
  const { ddl, origins, key, fit, makesTypes } = request;
  const kinship = origins ? kinshipOf(origins.source, ddl) : 'none';
  const objects = kinship === 'product' ? (origins?.source.objects ?? []) : [];
  const needed = [...(origins?.columns.values() ?? [])].flatMap(({ declaration }) => declaration.needs ?? []);
  const requirements = await Requirements.inspect(objects, request.probe, needed);

  const requests = request.columns.map(({ name, type }): ColumnRequest & { readonly nullable: boolean } => {
    const isKey = key.includes(name);
    const source = origins?.columns.get(name);
    if (!origins || !source)
      return { name: fit(name), source: undeclared({ name, type }), type, isKey, nullable: !isKey };
    const { sql, needs = [] } = source.declaration;
    const losesZeros = request.nullsZeroDates && source.oddValues?.['zero-date'] !== undefined;
    const mayBeNull = !origins.keepsNotNull || losesZeros;
    const canKeep = (makesTypes || needs.length === 0) && !(mayBeNull && source.domain?.nullable === false);
    return {
      name: fit(name),
      source,
      type: source.type,
      isKey,
      nullable: !isKey && (source.nullable || mayBeNull),
      labels: makesTypes && !origins.holds(source, 'no-label') ? source.labels : undefined,
      hasLongTimes: origins.holds(source, 'long-time'),
      given: kinship === 'product' && canKeep && requirements.provide(needs) ? sql : undefined,
    };
  });
  const present = request.present.map(({ name, type, nativeType }): ColumnRequest => {
    return { name, type, source: undeclared({ name, type }), isKey: false, given: nativeType };
  });
  const choices = ddl.chooseTypes({
    name: request.name,
    kinship,
    columns: [...requests, ...present],
    keys: [key.map(fit)],
  });
  return {
    before: [
      ...requirements.steps.flatMap(({ statements }) => statements),
      ...choices.flatMap(({ before }) => before ?? []),
    ],
    columns: requests.map((column, at) => ({ ...column, choice: choices[at] as TypeChoice })),
  };
}

function undeclared(column: Column): ColumnSchema {
  return { ...column, nativeType: '', declaration: { sql: '' }, nullable: true };
}
