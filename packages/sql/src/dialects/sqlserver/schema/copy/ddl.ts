import { cellText } from '@rowline/core';
import { clauses, narrowedTo, STANDARD_FUNCTIONS, StandardDdl } from '../../../../design/standard-ddl';
import type {
  CheckSchema,
  ChosenColumn,
  Counter,
  Ddl,
  ExpressionRules,
  ForeignKeySchema,
  IndexSchema,
  NewColumn,
  NewForeignKey,
  NewTable,
  QueryResult,
  SequenceDdl,
  TableRequest,
  TypeChoice,
} from '../../../../dialect';
import type { Statements } from '../../../../statements/statements';
import type { TableName } from '../../../../table';
import type { SqlServerConnection } from '../../connection/connection';
import { KEY_BYTES, quote, syntax, textLiteral } from '../../syntax';
import { transactions } from '../../write/transactions';
import { unicode } from '../columns';
import { Cascades } from './cascades';
import { isUnusedIdentity } from './columns';
import { indexFilter } from './index-filter';
import { PRODUCT } from './read-schema';

const LARGE_TYPE = /\(max\)|^(?:xml|n?text|image|geometry|geography|json|vector)\b/i;
const COUNTABLE_TYPE = /^(?:(?:tiny|small|big)?int|(?:decimal|numeric)\(\d+(?:,0)?\))$/i;
/** An extended property holds 7,500 bytes. */
const LONGEST_COMMENT = 3750;

const EXPRESSIONS: ExpressionRules = {
  hasBooleans: false,
  wideInteger: 'bigint',
  literal: (cell, type) =>
    type.kind === 'json' ? textLiteral(cellText(cell, type)) : syntax.literal(cell, type),
  functions: {
    ...STANDARD_FUNCTIONS,
    now: (_, type) => (type?.kind === 'timestamptz' ? 'SYSDATETIMEOFFSET()' : 'SYSDATETIME()'),
    utcNow: () => 'SYSUTCDATETIME()',
    today: () => 'CAST(SYSDATETIME() AS date)',
    uuid: () => 'NEWID()',
    concat: (args) => `(${args.join(' + ')})`,
    // TRIM came with 2017.
    trim: ([text]) => `LTRIM(RTRIM(${text}))`,
  },
};

export class SqlServerDdl extends StandardDdl implements Ddl<SqlServerConnection> {
  readonly product: string = PRODUCT;
  readonly family: string = PRODUCT;
  readonly clustersRows = true;
  readonly expressions: ExpressionRules = EXPRESSIONS;
  readonly namespaces: Ddl['namespaces'] = {
    table: ['objects'],
    key: ['objects', 'table'],
    index: ['table'],
    check: ['objects'],
    foreignKey: ['objects'],
  };
  readonly preamble: readonly string[] = ['SET QUOTED_IDENTIFIER ON'];
  readonly #schemas: readonly string[];
  /** Babelfish adds no constraint without looking at the rows, and does not tell whether an identity was used. */
  readonly #isBabelfish: boolean;
  readonly #cascades = new Cascades();

  private constructor(statements: Statements, schemas: readonly string[], isBabelfish: boolean) {
    super(syntax, statements);
    this.#schemas = schemas;
    this.#isBabelfish = isBabelfish;
  }

  static async open(connection: SqlServerConnection, statements: Statements): Promise<SqlServerDdl> {
    const { rows } = await connection.query(`SELECT ${unicode('name')} FROM sys.schemas`);
    const schemas = rows.map(([name]) => name?.toLowerCase() ?? '');
    return new SqlServerDdl(statements, schemas, connection.isBabelfish);
  }

  /** Each is a batch of its own, because a batch cannot name a column that it adds. */
  async run(connection: SqlServerConnection, statements: readonly string[]): Promise<QueryResult> {
    let result: QueryResult = { rows: [], affected: 0 };
    await connection.query('BEGIN TRANSACTION');
    try {
      for (const statement of statements) result = await connection.query(statement);
    } catch (error) {
      await transactions.rollback(connection).catch(() => connection.destroy());
      throw error;
    }
    await transactions.commit(connection);
    return result;
  }

  /** CREATE SCHEMA must be alone in its batch, which in a script it would not be. */
  createSchema(name: string): readonly string[] {
    if (this.#schemas.includes(name.toLowerCase())) return [];
    return [`EXEC (${textLiteral(`CREATE SCHEMA ${quote(name)}`)})`];
  }

  chooseTypes({ columns }: TableRequest): TypeChoice[] {
    return columns.map((column) => {
      const { given, type, isKey, hasLongTimes, labels } = column;
      if (given) return { sql: given, isLarge: LARGE_TYPE.test(given) };
      const sql = syntax.typeName(hasLongTimes || labels ? shortText(labels) : type, isKey);
      const longest = narrowedTo(sql.startsWith('varbinary') ? KEY_BYTES : KEY_BYTES / 2, column);
      return { sql, longest, isLarge: LARGE_TYPE.test(sql) };
    });
  }

  override takesCounter({ choice }: ChosenColumn): boolean {
    return COUNTABLE_TYPE.test(choice.sql);
  }

  override addIndex(
    table: TableName,
    index: IndexSchema,
    columns: readonly ChosenColumn[],
  ): string | undefined {
    const { name = '', role, parts, definition, attributes, isConstraint } = index;
    if (definition && isConstraint) return this.addConstraint(table, name, this.keyDefinition(index));
    if (definition) {
      const start = clauses('CREATE', role === 'unique' && 'UNIQUE', attributes, 'INDEX', quote(name));
      return clauses(start, 'ON', this.name(table), definition.sql);
    }
    const filter = index.where && indexFilter(index.where);
    if ((index.where && !filter) || parts.some(({ expression }) => expression)) return undefined;
    // Other databases let any number of rows have NULL in a unique key, and SQL Server only one.
    const optional = columns.filter(
      ({ name, nullable }) => role === 'unique' && nullable && parts.some(({ column }) => column === name),
    );
    const conditions = [
      ...(filter ? [filter] : []),
      ...optional.map(({ name }) => `${quote(name)} IS NOT NULL`),
    ];
    return super.addIndex(table, { ...index, where: conditions.join(' AND ') || undefined }, columns);
  }

  override addCheck(table: TableName, check: CheckSchema): string | undefined {
    if (!check.isUnchecked || this.#isBabelfish) return super.addCheck(table, check);
    return this.#addUnchecked(table, check.name, `CHECK (${check.condition.sql})`);
  }

  addForeignKey(table: TableName, key: ForeignKeySchema): NewForeignKey {
    const acts = [key.onDelete, key.onUpdate].some((action) => action && action !== 'RESTRICT');
    const mayAct = acts && this.#cascades.add(this.name(key.parent), this.name(table));
    const has = (clause: string): boolean => mayAct && !/^DEFERRABLE|RESTRICT$/.test(clause);
    const { definition, lacks } = this.references(key, has);
    const why = acts && !mayAct ? ' that could reach one table twice' : '';
    const missing = lacks.map((clause) => (clause.startsWith('ON') ? clause + why : clause));
    if (this.#isBabelfish) return { add: this.addConstraint(table, key.name, definition), lacks: missing };
    return {
      add: this.#addUnchecked(table, key.name, definition),
      validate: `ALTER TABLE ${this.name(table)} WITH CHECK CHECK CONSTRAINT ${quote(key.name)}`,
      lacks: missing,
    };
  }

  /** The new seed is the next value only in a table that has never numbered a row. Otherwise it is the last. */
  restartCounter(
    table: TableName,
    _column: string,
    { next, increment }: Counter & { readonly next: bigint },
  ): string {
    const name = textLiteral(this.name(table));
    const reseed = (seed: bigint): string => `DBCC CHECKIDENT (${name}, RESEED, ${seed}) WITH NO_INFOMSGS`;
    const isUnused = this.#isBabelfish
      ? `NOT EXISTS (SELECT 1 FROM ${this.name(table)})`
      : isUnusedIdentity(`OBJECT_ID(${name})`);
    return `IF ${isUnused} ${reseed(next)} ELSE ${reseed(next - increment)}`;
  }

  readonly sequences: SequenceDdl = {
    // A sequence would otherwise start from the lowest value of its type.
    create: (name, { options, increment }) =>
      `CREATE SEQUENCE ${this.name(name)} ${options ?? `AS bigint START WITH 1 INCREMENT BY ${increment}`}`,
    restart: (name, next) => `ALTER SEQUENCE ${this.name(name)} RESTART WITH ${next}`,
    nextValue: (name) => `NEXT VALUE FOR ${this.name(name)}`,
  };

  /** The server gathers them by itself, when a query first needs them. */
  analyze(): undefined {
    return undefined;
  }

  override addColumn(table: TableName, column: NewColumn): string {
    // Without WITH VALUES, the rows that are there would get NULL in place of the default.
    const fill = column.default !== undefined && column.nullable && 'WITH VALUES';
    return clauses(
      `ALTER TABLE ${this.name(table)} ADD`,
      quote(column.name),
      this.columnDefinition(column),
      fill,
    );
  }

  /** A computed column has no declared type, and only a stored one can be NOT NULL. */
  protected override columnDefinition(column: NewColumn): string {
    const { generated, choice, given, nullable } = column;
    if (!generated) return clauses(super.columnDefinition(column), nullable && 'NULL');
    const formula = given ? generated.sql : `CAST(${generated.sql} AS ${choice.sql.split(' COLLATE ')[0]})`;
    return clauses(`AS (${formula})`, generated.isStored && (nullable ? 'PERSISTED' : 'PERSISTED NOT NULL'));
  }

  protected override counterClause({ increment }: Counter): string {
    return `IDENTITY(1, ${increment})`;
  }

  protected override keyDefinition(index: IndexSchema): string {
    const { role, attributes, definition } = index;
    if (!definition) return super.keyDefinition(index);
    return clauses(role === 'primary' ? 'PRIMARY KEY' : 'UNIQUE', attributes, definition.sql);
  }

  protected override comments({ name, comment, columns }: NewTable): string[] {
    const describe = (text: string | undefined, ...column: string[]): string[] => {
      if (!text) return [];
      const path = ['SCHEMA', name.schema ?? 'dbo', 'TABLE', name.name, ...column];
      // An argument cannot be an expression, as `textLiteral` may give.
      const args = ['MS_Description', text.slice(0, LONGEST_COMMENT), ...path].map(
        (arg) => `N'${arg.replaceAll("'", "''")}'`,
      );
      return [`EXEC sp_addextendedproperty ${args.join(', ')}`];
    };
    return [
      ...describe(comment),
      ...columns.flatMap((column) => describe(column.comment, 'COLUMN', column.name)),
    ];
  }

  #addUnchecked(table: TableName, name: string, definition: string): string {
    return `ALTER TABLE ${this.name(table)} WITH NOCHECK ADD CONSTRAINT ${quote(name)} ${definition}`;
  }
}

/** Holds any of an enum's labels, or else a time of any length, and can be indexed. */
function shortText(labels: readonly string[] = ['-838:59:59.999999']): ChosenColumn['type'] {
  return { kind: 'text', length: Math.max(1, ...labels.map(({ length }) => length)), lengthUnit: 'utf16' };
}
