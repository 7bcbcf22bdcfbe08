import { type Column, isRowlineError, type Row, type RowSet } from '@rowline/core';
import type { Session, TableColumn, TableWriter, WholeWrite, WriteTarget } from '@rowline/sql';
import type { SinkSettings } from '../settings';
import { groupRows } from './grouping';
import { ColumnMapping, type ConvertedRows, type Refusal } from './mapping';

export interface Statement {
  readonly columns: readonly TableColumn[];
  readonly chunk: unknown;
}

/** A batch ready for the wire. It holds no decoded rows, so a long queue of them is cheap. */
export interface EncodedBatch {
  readonly statements: readonly Statement[];
  readonly refusals: readonly Refusal[];
  /** It shares the source's bytes. */
  readonly isPassedThrough?: boolean;
}

/** Turns batches into statements for one table, as it stood when one connection looked at it. */
export class TableEncoder {
  readonly target: WriteTarget;
  readonly #settings: SinkSettings;
  readonly #session: Session;
  readonly #writer: TableWriter;
  readonly #mappings = new WeakMap<readonly Column[], ColumnMapping>();
  #encoded = new WeakMap<RowSet, EncodedBatch>();
  readonly #unfitForText = new WeakSet<ColumnMapping>();
  #separatesKeys = false;

  constructor(session: Session, target: WriteTarget, writer: TableWriter, settings: SinkSettings) {
    this.#session = session;
    this.target = target;
    this.#writer = writer;
    this.#settings = settings;
  }

  static async open(session: Session, target: WriteTarget, settings: SinkSettings): Promise<TableEncoder> {
    const writer = await session.run((connection) => session.dialect.writer(connection, target));
    return new TableEncoder(session, target, writer, settings);
  }

  /** Until this is called, rows go out unexamined, in the hope that no key repeats within a statement. */
  expectRepeatedKeys(): void {
    if (this.#separatesKeys || this.target.key.length === 0) return;
    this.#separatesKeys = true;
    this.#encoded = new WeakMap();
  }

  /** After the error `REPEATED_KEY`: leaves such rows to the dialect, or else parts them. False if it does already. */
  async meetRepeatedKeys(): Promise<boolean> {
    if (this.#separatesKeys || this.target.key.length === 0) return false;
    if (!(await this.#session.run(async () => this.#writer.allowRepeatedKeys?.()))) this.expectRepeatedKeys();
    return true;
  }

  /** How many statements the rows take beyond one, because their keys repeat. */
  repeatsIn(data: RowSet): number {
    return this.#separatesKeys ? Math.max(0, this.encode(data).statements.length - 1) : 0;
  }

  /** The rows as one call of the dialect's writer, if none of them is split or put out of order on the way. */
  asOneWrite(sets: readonly RowSet[]): Omit<WholeWrite, 'onCommitting'> | undefined {
    const encoded = sets.map((data) => this.encode(data).statements);
    const statements = encoded.flat();
    const columns = statements[0]?.columns;
    if (!columns || this.#separatesKeys || encoded.some(({ length }) => length > 1)) return undefined;
    if (!statements.every((statement) => hasColumns(statement, columns))) return undefined;
    return {
      table: this.target.table,
      writer: this.#writer,
      columns,
      chunks: statements.map(({ chunk }) => chunk),
    };
  }

  get canSift(): boolean {
    return this.#writer.sift !== undefined;
  }

  mappingOf(columns: readonly Column[]): ColumnMapping {
    const mapping = this.#mappings.get(columns) ?? new ColumnMapping(columns, this.target, this.#settings);
    this.#mappings.set(columns, mapping);
    return mapping;
  }

  hasEncoded(data: RowSet): boolean {
    return this.#encoded.has(data);
  }

  encode(data: RowSet): EncodedBatch {
    const encoded = this.#encoded.get(data) ?? this.#encodeAnew(data);
    this.#encoded.set(data, encoded);
    return encoded;
  }

  /** May throw an error of kind `row`. */
  statementsFor(
    columns: readonly TableColumn[],
    rows: readonly Row[],
    hasAbsentCells: boolean,
    separatesKeys: boolean,
  ): Statement[] {
    const options = { hasAbsentCells, separatesKeys, takesDefaults: this.#writer.takesDefaults ?? false };
    return groupRows({ columns, rows }, this.target, options).map((group) => ({
      columns: group.columns,
      chunk: this.#writer.encode(group.columns, group.rows),
    }));
  }

  /** Resolves to the number of rows skipped. With `joins`, neighbours with the same columns go as one. */
  async send(statements: readonly Statement[], joins: boolean = !this.#separatesKeys): Promise<number> {
    let skipped = 0;
    for (let start = 0; start < statements.length; ) {
      const { columns } = statements[start] as Statement;
      let end = start + 1;
      while (joins && hasColumns(statements[end], columns)) end++;
      const chunks = statements.slice(start, end).map((statement) => statement.chunk);
      skipped += await this.#session.run(() => this.#writer.write(columns, chunks), true);
      start = end;
    }
    return skipped;
  }

  #encodeAnew(data: RowSet): EncodedBatch {
    if (data.length === 0) return { statements: [], refusals: [] };
    const mapping = this.mappingOf(data.columns);
    const { columns } = mapping;
    if (data.wire && mapping.isTransparent && !this.#separatesKeys) {
      const chunk = this.#writer.passThrough?.(columns, data.wire, data.length);
      if (chunk !== undefined)
        return { statements: [{ columns, chunk }], refusals: [], isPassedThrough: true };
    }
    const fromText = this.#encodeText(data, mapping);
    if (fromText) return fromText;
    if (data.wire && mapping.wireFields?.length === data.wire.types.length && !this.#separatesKeys) {
      const chunk = this.#writer.transcode?.(mapping.wireFields, data.wire, data.length);
      if (chunk !== undefined) return { statements: [{ columns, chunk }], refusals: [] };
    }
    const converted = mapping.convert(data.rows());
    const encode = (rows: readonly Row[]): Statement[] =>
      this.statementsFor(columns, rows, converted.hasAbsentCells, this.#separatesKeys);
    try {
      return { statements: encode(converted.rows), refusals: converted.refusals };
    } catch (error) {
      if (!isRowlineError(error, 'row')) throw error;
      return encodeSingly(converted, encode);
    }
  }

  /** Gives nothing if a row needs a statement of its own, or more than conversion to say what is wrong with it. */
  #encodeText(data: RowSet, mapping: ColumnMapping): EncodedBatch | undefined {
    const { columns, textFields } = mapping;
    if (!textFields || !this.#writer.encodeText || this.#separatesKeys || this.#unfitForText.has(mapping))
      return undefined;
    const cells = data.textCells?.();
    if (!cells) return undefined;
    try {
      const { chunk, leftOut = [] } = this.#writer.encodeText(columns, textFields, cells, data.length) ?? {};
      const refusals = leftOut.flatMap((row) =>
        mapping.convert(data.slice(row, row + 1).rows()).refusals.map((refusal) => ({ ...refusal, row })),
      );
      if (chunk !== undefined && refusals.length === leftOut.length) {
        return { statements: leftOut.length < data.length ? [{ columns, chunk }] : [], refusals };
      }
      this.#unfitForText.add(mapping);
    } catch (error) {
      if (!isRowlineError(error, 'row')) throw error;
    }
    return undefined;
  }
}

/** Finds the rows that the dialect itself refuses to encode. */
function encodeSingly(converted: ConvertedRows, encode: (rows: readonly Row[]) => Statement[]): EncodedBatch {
  const refusals = [...converted.refusals];
  const good = converted.rows.filter((row, index) => {
    try {
      return encode([row]);
    } catch (error) {
      if (!isRowlineError(error, 'row')) throw error;
      refusals.push({
        row: converted.origins[index] as number,
        error: error.message,
        column: error.details.column,
      });
      return false;
    }
  });
  return { statements: encode(good), refusals: refusals.sort((a, b) => a.row - b.row) };
}

function hasColumns(statement: Statement | undefined, columns: readonly TableColumn[]): boolean {
  return (
    statement?.columns.length === columns.length &&
    statement.columns.every((column, at) => column === columns[at])
  );
}
