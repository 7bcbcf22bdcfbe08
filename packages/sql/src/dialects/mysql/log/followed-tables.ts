import type { Connection, QualifiedName, TableEvent } from '../../../dialect';
import type { BinlogTable } from './describe';
import type { Statement } from './statements';

// A statement that names one of these may write any table.
const INDIRECTIONS = `SELECT TABLE_NAME FROM information_schema.VIEWS WHERE TABLE_SCHEMA <> 'sys'
  UNION SELECT EVENT_OBJECT_TABLE FROM information_schema.TRIGGERS
  UNION SELECT ROUTINE_NAME FROM information_schema.ROUTINES WHERE ROUTINE_SCHEMA <> 'sys'`;

type Effect = readonly [TableEvent['op'], QualifiedName];

/** The tables that a stream follows, and what a statement in the log does to them. */
export class FollowedTables {
  readonly all: readonly BinlogTable[];
  readonly #catalogue: Pick<Connection, 'query'>;
  readonly #foldsCase: boolean;
  readonly #byName: ReadonlyMap<string, BinlogTable>;
  #indirections: ReadonlySet<string | undefined> | undefined;

  constructor(tables: readonly BinlogTable[], catalogue: Pick<Connection, 'query'>, foldsCase: boolean) {
    this.all = tables;
    this.#catalogue = catalogue;
    this.#foldsCase = foldsCase;
    this.#byName = new Map(tables.map((table) => [this.#keyOf(table), table]));
  }

  find(name: QualifiedName): BinlogTable | undefined {
    return this.#byName.get(this.#keyOf(name));
  }

  /** `mayBeTemporary`: the name may have meant a temporary table of the session. */
  effectsOf(statement: Statement, mayBeTemporary: boolean): Effect[] {
    if (statement.kind === 'drop-database') {
      const dropped = this.all.filter(({ name }) => this.find({ schema: statement.name, name }));
      return dropped.map((table) => ['rewrite', table]);
    }
    if (!('tables' in statement)) return [];
    return statement.tables.flatMap((name): Effect[] => {
      const table = this.find(name);
      if (statement.kind === 'truncate')
        return table ? [[mayBeTemporary ? 'rewrite' : 'truncate', table]] : [];
      const names = table?.columns.map((column) => column.name.toLowerCase()) ?? [];
      const keepsRows =
        statement.kind === 'define' &&
        !statement.dropped.some((column) => names.includes(column.toLowerCase()));
      return [[table && !keepsRows ? 'rewrite' : 'define', table ?? name]];
    });
  }

  /** The tables that a statement which was logged in place of its rows may have written. */
  async reachedBy({ tables, names }: Statement & { kind: 'write' }): Promise<readonly BinlogTable[]> {
    this.#indirections ??= new Set(
      (await this.#catalogue.query(INDIRECTIONS)).rows.map(([name]) => name?.toLowerCase()),
    );
    if (names.some((name) => this.#indirections?.has(name.toLowerCase()))) return this.all;
    return tables.flatMap((name) => this.find(name) ?? []);
  }

  forgetIndirections(): void {
    this.#indirections = undefined;
  }

  #keyOf({ schema, name }: QualifiedName): string {
    const key = JSON.stringify([schema, name]);
    return this.#foldsCase ? key.toLowerCase() : key;
  }
}
