import type { ColumnType } from '@rowline/core';
import { call, clauses, STANDARD_FUNCTIONS, StandardDdl } from '../../../../design/standard-ddl';
import type {
  ChosenColumn,
  Counter,
  Ddl,
  ExpressionRules,
  ForeignKeySchema,
  IndexPart,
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
import type { MysqlConnection } from '../../connection/connection';
import { errorNumber } from '../../errors';
import { quote, syntax } from '../../syntax';
import { isCreateDenied } from '../catalogue';
import { chooseTypes, type TypeSupport } from './choose-types';
import { plainText } from './columns';
import { FAMILY, productOf } from './read-schema';
import { DEFINITION_SETTINGS, withDefinitionSettings } from './settings';
import { keyLengths, storageOf } from './storage';

const FIRST_MARIADB_WITH_FULL_COLLATION_NAMES = 101_000;
/** A syntax error, and MariaDB's own number for it. */
const UNKNOWN_TYPE: readonly unknown[] = [1064, 4161];
const LONGEST_COMMENT = { table: 2048, column: 1024 };
const ADDITION = /^(ALTER TABLE (?:`[^`]*`|\.)+ )ADD /;
const LITERAL = /^(?:'.*'|[bx]'\w*'|0x\w*|-?[\d.]+(?:e[+-]?\d+)?|NULL|current_timestamp(?:\(\d?\))?)$/is;

const digitsOf = (type: ColumnType | undefined): number =>
  Math.min((type && 'precision' in type ? type.precision : undefined) ?? 6, 6);

/** Only a TIMESTAMP follows the session's zone. Any other instant is kept in a DATETIME, as UTC. */
const isKeptAsUtc = (type: ColumnType | undefined): boolean =>
  type?.kind === 'timestamptz' && type.range !== 'lenient';

const EXPRESSIONS: ExpressionRules = {
  hasBooleans: true,
  literal(cell, type) {
    if (typeof cell !== 'string' || type.kind === 'bits') return syntax.literal(cell, type);
    return plainText(type.kind.startsWith('timestamp') ? cell.replace('T', ' ').replace(/Z.*/, '') : cell);
  },
  functions: {
    ...STANDARD_FUNCTIONS,
    now(_, type) {
      if (type?.kind === 'date') return 'CURDATE()';
      return `${isKeptAsUtc(type) ? 'UTC' : 'CURRENT'}_TIMESTAMP(${digitsOf(type)})`;
    },
    utcNow: (_, type) => `UTC_TIMESTAMP(${digitsOf(type)})`,
    today: () => 'CURDATE()',
    uuid: () => 'UUID()',
    concat: call('CONCAT'),
    length: call('CHAR_LENGTH'),
  },
};

export class MysqlDdl extends StandardDdl implements Ddl<MysqlConnection> {
  readonly product: string;
  readonly family: string = FAMILY;
  readonly clustersRows = true;
  readonly indexesCounters = true;
  readonly ignoresColumnCase = true;
  readonly holdsZeroDates: boolean;
  readonly expressions: ExpressionRules = EXPRESSIONS;
  readonly namespaces: Ddl['namespaces'];
  readonly preamble: readonly string[] = [DEFINITION_SETTINGS];
  readonly sequences: SequenceDdl | undefined;
  readonly #support: TypeSupport;
  readonly #schemas: ReadonlySet<string>;

  private constructor(
    connection: MysqlConnection,
    statements: Statements,
    collations: Set<string>,
    schemas: Set<string>,
  ) {
    super(syntax, statements);
    const { isMariadb, version, modes } = connection.server;
    this.product = productOf(connection);
    this.holdsZeroDates = !modes.includes('NO_ZERO_DATE');
    this.namespaces = {
      table: ['tables'],
      key: ['table indexes'],
      index: ['table indexes'],
      // In MariaDB, a check may not share the name of a key.
      check: isMariadb ? ['table indexes', 'table constraints'] : ['checks'],
      foreignKey: ['foreign keys', 'table constraints'],
    };
    this.sequences = isMariadb ? this.#sequenceDdl() : undefined;
    this.#support = { isMariadb, version, collations };
    this.#schemas = schemas;
  }

  static async open(connection: MysqlConnection, statements: Statements): Promise<MysqlDdl> {
    const { isMariadb, version } = connection.server;
    const names = async (column: string, table: string): Promise<Set<string>> =>
      new Set(
        (await connection.query(`SELECT ${column} FROM information_schema.${table}`)).rows.flat() as string[],
      );
    const full = isMariadb && version >= FIRST_MARIADB_WITH_FULL_COLLATION_NAMES ? 'FULL_' : '';
    const collations = await names(`${full}COLLATION_NAME`, 'COLLATION_CHARACTER_SET_APPLICABILITY');
    return new MysqlDdl(connection, statements, collations, await names('SCHEMA_NAME', 'SCHEMATA'));
  }

  run(connection: MysqlConnection, statements: readonly string[]): Promise<QueryResult> {
    return withDefinitionSettings(connection, async () => {
      let result: QueryResult = { rows: [], affected: 0 };
      for (const statement of statements) result = await connection.query(statement);
      return result;
    });
  }

  merge(first: string, second: string): string | undefined {
    const [, start] = ADDITION.exec(first) ?? [];
    // InnoDB builds a full-text index only by itself.
    const fits =
      start &&
      second.startsWith(`${start}ADD `) &&
      ![first, second].some((sql) => sql.includes('ADD FULLTEXT'));
    return fits ? `${first}, ${second.slice(start.length)}` : undefined;
  }

  async mayCreateIn(connection: MysqlConnection, schema: string): Promise<boolean> {
    return !(await isCreateDenied(connection, schema));
  }

  /** The server parses a statement when it prepares it, and this one is never run. */
  async knowsType(connection: MysqlConnection, sql: string): Promise<boolean> {
    try {
      (await connection.prepare(`CREATE TABLE rowline_checkpoints (id ${sql})`)).close();
      return true;
    } catch (error) {
      if (errorNumber(error) === undefined) throw error;
      return !UNKNOWN_TYPE.includes(errorNumber(error));
    }
  }

  createSchema(name: string): readonly string[] {
    return this.#schemas.has(name)
      ? []
      : [`CREATE DATABASE IF NOT EXISTS ${quote(name)} CHARACTER SET utf8mb4`];
  }

  chooseTypes(table: TableRequest): TypeChoice[] {
    return chooseTypes(table, this.#support);
  }

  override takesCounter({ choice }: ChosenColumn, { increment }: Counter): boolean {
    return increment === 1n && /^(?:\w*int(?:eger)?\b|float|double)/i.test(choice.sql);
  }

  override addIndex(
    table: TableName,
    index: IndexSchema,
    columns: readonly ChosenColumn[],
  ): string | undefined {
    // NULL is unique, so a part that is NULL outside the condition leaves those rows free.
    const { where, role, parts } = index;
    const guarded = {
      ...index,
      where: undefined,
      parts: [...parts, { expression: `CASE WHEN ${where} THEN 1 END` }],
    };
    const definition = this.#indexDefinition(where && role === 'unique' ? guarded : index, columns);
    return definition && `ALTER TABLE ${this.name(table)} ADD ${definition}`;
  }

  /** With `foreign_key_checks` off, the server adds it without looking at the rows, and without copying them. */
  addForeignKey(table: TableName, key: ForeignKeySchema): NewForeignKey {
    const { definition, lacks } = this.references(key, (clause) => !/SET DEFAULT|DEFERRABLE/.test(clause));
    return {
      add: this.addConstraint(table, key.name, definition),
      validate: this.orphanQuery(table, key),
      lacks,
    };
  }

  override dropForeignKey(table: TableName, name: string): string {
    return `ALTER TABLE ${this.name(table)} DROP FOREIGN KEY ${quote(name)}`;
  }

  restartCounter(table: TableName, _column: string, { next }: Counter & { readonly next: bigint }): string {
    return `ALTER TABLE ${this.name(table)} AUTO_INCREMENT = ${next > 0n ? next : 1n}`;
  }

  analyze(table: TableName): string {
    return `ANALYZE TABLE ${this.name(table)}`;
  }

  protected override columnDefinition(column: NewColumn): string {
    const { choice, generated, counter, nullable, onUpdate, comment, attributes } = column;
    // MariaDB takes neither word after a formula.
    const saysNull = !generated || !this.#support.isMariadb;
    return clauses(
      choice.sql,
      generated && this.generatedClause(generated),
      saysNull && (nullable ? 'NULL' : 'NOT NULL'),
      column.default !== undefined && `DEFAULT ${this.#defaultOf(column.default, choice)}`,
      onUpdate && `ON UPDATE ${onUpdate}`,
      counter && 'AUTO_INCREMENT',
      comment && `COMMENT ${plainText([...comment].slice(0, LONGEST_COMMENT.column).join(''))}`,
      attributes,
    );
  }

  protected override tableKeys({ primaryKey, counterIndex, columns }: NewTable): string[] {
    return [primaryKey, counterIndex].flatMap(
      (index) => (index && this.#indexDefinition(index, columns)) ?? [],
    );
  }

  protected override tableOptions({ options = '', comment }: NewTable): string {
    return clauses(
      'ENGINE=InnoDB',
      comment && `COMMENT=${plainText([...comment].slice(0, LONGEST_COMMENT.table).join(''))}`,
      options.replace(/ COLLATE=(\w+)/, (whole, name) => (this.#support.collations.has(name) ? whole : '')),
    );
  }

  protected override comments(): string[] {
    return [];
  }

  /** MySQL takes an expression only in parentheses, and for a TEXT, BLOB or JSON column only an expression. */
  #defaultOf(sql: string, choice: TypeChoice): string {
    const isLarge = !Number.isFinite(storageOf(choice.sql).bytes) && !this.#support.isMariadb;
    return LITERAL.test(sql) && !isLarge ? sql : `(${sql})`;
  }

  #indexDefinition(index: IndexSchema, columns: readonly ChosenColumn[]): string | undefined {
    const { name = '', role, method, definition } = index;
    const parts = definition?.sql ?? this.#indexParts(index, columns);
    if (parts === undefined) return undefined;
    if (role === 'primary') return `PRIMARY KEY ${parts}`;
    return clauses(role === 'unique' && 'UNIQUE', method?.toUpperCase(), 'KEY', name && quote(name), parts);
  }

  #indexParts(
    { role, method, parts, where }: IndexSchema,
    columns: readonly ChosenColumn[],
  ): string | undefined {
    const { isMariadb } = this.#support;
    if (where || method === 'vector' || (isMariadb && parts.some(({ expression }) => expression)))
      return undefined;
    if (method) return this.list(parts.map(({ column }) => column as string));
    const storages = parts.map(({ column, prefix }) => {
      const whole = storageOf(columns.find(({ name }) => name === column)?.choice.sql ?? '');
      return prefix && whole.unit ? { ...whole, bytes: prefix * whole.unit } : whole;
    });
    if (storages.some(({ bytes, unit }) => !unit && !Number.isFinite(bytes))) return undefined;
    const lengths = keyLengths(storages);
    // A unique prefix would refuse rows that the source takes. MariaDB keeps a long key unique by its hash.
    if (role !== 'index' && !isMariadb && lengths.some(Boolean)) return undefined;
    const fitted = parts.map((part, at) =>
      role === 'index' ? { ...part, prefix: lengths[at] ?? part.prefix } : part,
    );
    return `(${fitted.map((part) => this.indexPart(part)).join(', ')})`;
  }

  protected override indexPart(part: IndexPart): string {
    const { column, prefix, isDescending } = part;
    if (column === undefined || prefix === undefined) return super.indexPart(part);
    return clauses(`${quote(column)}(${prefix})`, isDescending && 'DESC');
  }

  #sequenceDdl(): SequenceDdl {
    return {
      create: (name, { options, increment }) =>
        `CREATE SEQUENCE ${this.name(name)} ${options ?? `INCREMENT BY ${increment}`}`,
      restart: (name, next) => `ALTER SEQUENCE ${this.name(name)} RESTART WITH ${next}`,
      nextValue: (name) => `NEXTVAL(${this.name(name)})`,
    };
  }
}
