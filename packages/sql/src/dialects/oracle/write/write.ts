import { type Row, RowlineError } from '@rowline/core';
import type oracledb from 'oracledb';
import type { TableWriter, WriteTarget } from '../../../dialect';
import { displayName, qualifiedName, type TableColumn } from '../../../table';
import type { OracleConnection } from '../connection/connect';
import { classify, oracleNumber, UNIQUE_VIOLATION } from '../errors';
import type { OracleTable } from '../schema/catalogue';
import type { OracleColumn } from '../schema/columns';
import { quote, syntax } from '../syntax';
import { bindingOf } from '../values/binds';
import { encodeRuns, joinRuns, type Run, type Slot } from './runs';
import { insertStatement, mergeStatement } from './statements';

interface ColumnSlot extends Slot {
  readonly column: OracleColumn;
}

interface Outcome {
  readonly affected: number;
  /** In the order of their rows, which `offset` counts. */
  readonly errors: readonly oracledb.DBError[];
}

/** Array DML. A direct path load is faster, but it commits by itself and skips triggers. */
class OracleWriter implements TableWriter<Run[]> {
  readonly #connection: OracleConnection;
  readonly #target: WriteTarget;
  readonly #table: OracleTable;
  readonly #merges: boolean;

  constructor(connection: OracleConnection, target: WriteTarget) {
    this.#connection = connection;
    this.#target = target;
    this.#table = target.table as OracleTable;
    this.#merges = target.key.length > 0;
  }

  encode(columns: readonly TableColumn[], rows: readonly Row[]): Run[] {
    return encodeRuns(this.#slots(columns), rows);
  }

  async write(columns: readonly TableColumn[], chunks: readonly Run[][]): Promise<number> {
    const slots = this.#slots(columns);
    let firstRow = 0;
    let skipped = 0;
    for (const run of joinRuns(chunks)) {
      await this.#checkCharacters(slots, run, firstRow);
      const { affected, errors } = await (this.#merges ? this.#merge(slots, run) : this.#execute(slots, run));
      const failures = errors.filter((error) => !this.#isIgnored(error));
      const failure = failures.find((error) => classify(error).kind !== 'row') ?? failures[0];
      if (failure) throw Object.assign(failure, { row: firstRow + (failure.offset ?? 0) });
      // The driver drops an error that stops the whole statement if rows had failed before it.
      if (errors.length > 0 && affected + errors.length !== run.rows.length) {
        throw new RowlineError('transient', 'WRITE_CUT_SHORT', 'Oracle stopped partway through a batch');
      }
      if (this.#target.mode !== 'UPSERT') skipped += Math.max(0, run.rows.length - affected);
      firstRow += run.rows.length;
    }
    return skipped;
  }

  #slots(columns: readonly TableColumn[]): ColumnSlot[] {
    // The server changes the size of text for another character set, which a long bind does not survive.
    const takesLong = !this.#merges && !this.#connection.repertoire;
    const slots = (columns as readonly OracleColumn[]).map((column, cell) => {
      const binding = bindingOf(this.#connection.driver, column);
      const limit = takesLong && binding.insertsLong ? undefined : binding.inlineBytes;
      return { column, name: column.name, cell, binding, inlineBytes: limit ?? Number.POSITIVE_INFINITY };
    });
    // Other long values may not follow a LOB's (ORA-24816).
    return slots.sort((first, second) => Number(!!first.binding.lobType) - Number(!!second.binding.lobType));
  }

  async #checkCharacters(slots: readonly ColumnSlot[], run: Run, firstRow: number): Promise<void> {
    const { repertoire, driver } = this.#connection;
    if (!repertoire) return;
    for (const [index, { binding, name }] of slots.filter((_slot, i) => run.forms[i] !== 'empty').entries()) {
      if (binding.type !== driver.DB_TYPE_VARCHAR) continue;
      const row = await repertoire.findChanged(run.rows.map((values) => (values[index] ?? '') as string));
      if (row < 0) continue;
      const message = "it has a character that the database's character set lacks";
      throw new RowlineError('row', 'BAD_VALUE', message, { column: name, row: firstRow + row });
    }
  }

  /**
   * MERGE misses a key that another transaction is inserting, waits for it, and then fails as a duplicate.
   * A second try sees that row. It starts from the top, so that rows with one key still apply in order.
   */
  async #merge(slots: readonly ColumnSlot[], run: Run): Promise<Outcome> {
    await this.#connection.execute('SAVEPOINT rowline_merge');
    const retried = new Set<number | undefined>();
    for (;;) {
      const outcome = await this.#execute(slots, run);
      const [first] = outcome.errors;
      if (!first || oracleNumber(first) !== UNIQUE_VIOLATION || retried.has(first.offset)) return outcome;
      for (const { offset } of outcome.errors) retried.add(offset);
      await this.#connection.execute('ROLLBACK TO SAVEPOINT rowline_merge');
    }
  }

  async #execute(slots: readonly ColumnSlot[], { forms, sizes, rows }: Run): Promise<Outcome> {
    const bindDefs: oracledb.BindDefinition[] = [];
    const assignments = slots.map(({ column, binding }, index) => {
      if (forms[index] === 'empty') return { column, value: binding.empty as string };
      const lobType = forms[index] === 'long' ? binding.lobType : undefined;
      bindDefs.push(lobType ? { type: lobType } : { type: binding.type, maxSize: sizes[index] });
      return { column, value: binding.expression(`:${bindDefs.length}`) };
    });
    const sql = this.#merges
      ? mergeStatement(this.#target, assignments)
      : insertStatement(this.#table, assignments);
    const options = { bindDefs, batchErrors: true, autoCommit: false };
    const { rowsAffected = 0, batchErrors } = await this.#connection.client.executeMany(sql, rows, options);
    const errors = (batchErrors ?? []).toSorted(
      (first, second) => (first.offset ?? 0) - (second.offset ?? 0),
    );
    return { affected: rowsAffected, errors };
  }

  /** A duplicate in one of the table's own keys, and not in a table that a trigger writes to. */
  #isIgnored(error: oracledb.DBError): boolean {
    if (this.#target.mode !== 'INSERT_IGNORE' || this.#merges) return false;
    if (oracleNumber(error) !== UNIQUE_VIOLATION) return false;
    return this.#table.uniqueNames.some((name) => error.message.includes(`.${name})`));
  }
}

export async function writer(connection: OracleConnection, target: WriteTarget): Promise<TableWriter> {
  const table = target.table as OracleTable;
  if (table.isTemporary) {
    const message = `${displayName(table)} is a temporary table, whose rows would vanish with the connection`;
    throw new RowlineError('config', 'TABLE_NOT_WRITABLE', message, { option: 'tableName' });
  }
  const always = table.columns.find(({ identity }) => identity === 'always');
  if (target.keepIdentity && always) {
    const change = `ALTER TABLE ${qualifiedName(syntax, table)} MODIFY (${quote(always.name)} GENERATED BY DEFAULT AS IDENTITY)`;
    const message = `Oracle takes no values for a column that is GENERATED ALWAYS; to keep them, first run: ${change}`;
    throw new RowlineError('config', 'IDENTITY_ALWAYS', message, {
      option: 'keepIdentity',
      column: always.name,
    });
  }
  return new OracleWriter(connection, target);
}
