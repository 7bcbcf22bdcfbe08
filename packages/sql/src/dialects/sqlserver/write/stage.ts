import { createHash } from 'node:crypto';
import { RowlineError } from '@rowline/core';
import type { SqlServerConnection } from '../connection/connection';
import type { SqlServerTable } from '../schema/catalogue';
import type { SqlServerColumn } from '../schema/columns';
import { isSpatial, usesCodePage } from '../schema/types';
import { variantOfStaged } from '../values/variant';
import { bulkTokens, bulkType, type Chunk } from './bulk';

/**
 * A temporary table with a column for each of the target's, which rows are bulk loaded into. Going on from
 * there with INSERT and UPDATE leaves constraints, triggers, defaults and NULLs as they are for any client.
 */
export class StagingTable {
  readonly name: string;
  readonly #fields: ReadonlyMap<string, string>;
  readonly #definition: string;

  constructor(table: SqlServerTable) {
    const columns = table.columns.filter((column) => !column.generated);
    this.#fields = new Map(columns.map(({ name }, index) => [name, `c${index}`]));
    this.#definition = this.#declare(columns, ' NULL');
    this.name = `#rowline_${createHash('sha256').update(this.#definition).digest('hex').slice(0, 16)}`;
  }

  /** Replaces the rows. They are numbered from 0 in the column `n`. */
  async load(
    connection: SqlServerConnection,
    columns: readonly SqlServerColumn[],
    chunks: readonly Chunk[],
    count: number,
  ): Promise<void> {
    // A rollback may have taken the table with it.
    await connection.query(
      `IF OBJECT_ID('tempdb..${this.name}') IS NULL CREATE TABLE ${this.name} (${this.#definition}) ELSE TRUNCATE TABLE ${this.name}`,
    );
    const fields = columns.map((column) => [this.#field(column), bulkType(column)] as const);
    const loaded = await connection.bulkLoad(
      `INSERT BULK ${this.name} (${this.#declare(columns, '')})`,
      bulkTokens(fields, chunks, connection.collation()),
    );
    if (loaded !== count) {
      throw new RowlineError('fatal', 'ROWS_MISSING', `the server loaded ${loaded} of ${count} rows`);
    }
  }

  /** The cell as it was sent, in the stage aliased `s`. */
  sent(column: SqlServerColumn): string {
    return `s.${this.#field(column)}`;
  }

  /** The cell as the target would store and compare it. */
  value(column: SqlServerColumn): string {
    const { native, nativeType, collation, type } = column;
    const cell = this.sent(column);
    if (native.name === 'xml') return `CONVERT(xml, ${cell}, 1)`;
    // From text, these two types take no more than three digits of a second.
    if (native.name === 'datetime' || native.name === 'smalldatetime') {
      return `CAST(CAST(${cell} AS datetime2(7)) AS ${nativeType})`;
    }
    if (native.name === 'sql_variant') return variantOfStaged(cell);
    if (isSpatial(type)) return spatialOfStaged(cell, nativeType);
    if (native.name === 'udt') return `CAST(${cell} AS ${nativeType})`;
    if (type.kind === 'binary' || type.kind === 'json' || type.kind === 'other') return cell;
    if (type.kind !== 'text') return `CAST(${cell} AS ${nativeType})`;
    // A cast to the column's own length would cut text silently, where the assignment refuses it.
    const collated = collation && /^\w+$/.test(collation) ? `${cell} COLLATE ${collation}` : cell;
    if (!usesCodePage(native)) return collated;
    return `CAST(${collated} AS varchar(${(type.length ?? Number.POSITIVE_INFINITY) <= 1000 ? 8000 : 'max'}))`;
  }

  #field({ name }: SqlServerColumn): string {
    return this.#fields.get(name) as string;
  }

  #declare(columns: readonly SqlServerColumn[], suffix: string): string {
    const fields = columns.map((column) => `${this.#field(column)} ${bulkType(column).sql}`);
    return ['n int', ...fields].map((field) => field + suffix).join(', ');
  }
}

/** The cell is the type's own bytes in hexadecimal, or `SRID=4326;POINT(1 2)`. */
function spatialOfStaged(cell: string, type: string): string {
  const semicolon = `CHARINDEX(';', ${cell})`;
  const srid = `CAST(SUBSTRING(${cell}, 6, ${semicolon} - 6) AS int)`;
  const fromText = `${type}::STGeomFromText(SUBSTRING(${cell}, ${semicolon} + 1, LEN(${cell})), ${srid})`;
  return `CASE WHEN ${semicolon} > 0 THEN ${fromText} ELSE CAST(CONVERT(varbinary(max), ${cell}, 1) AS ${type}) END`;
}
