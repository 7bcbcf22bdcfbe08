import { postgresText } from '@rowline/core/internal';
import { call, clauses, STANDARD_FUNCTIONS, StandardDdl } from '../../../../design/standard-ddl';
import type {
  CheckSchema,
  ChosenColumn,
  ColumnRequest,
  Counter,
  Ddl,
  ExpressionRules,
  ForeignKeySchema,
  IndexPart,
  IndexSchema,
  NewColumn,
  NewForeignKey,
  QueryResult,
  SequenceDdl,
  TableRequest,
  TypeChoice,
} from '../../../../dialect';
import type { Statements } from '../../../../statements/statements';
import type { TableName } from '../../../../table';
import type { PostgresConnection } from '../../connection/connection';
import { liftTimeLimits, watchClient } from '../../connection/limits';
import { classify } from '../../errors';
import { quoteText, syntax } from '../../syntax';
import { PRODUCT } from './read-schema';

interface ServerFacts {
  readonly version: number;
  readonly schemas: readonly string[];
  readonly searchPath: string;
  /** The labels of each enum, by its name as SQL. */
  readonly enums: Readonly<Record<string, readonly string[]>> | null;
}

const FACTS = `SELECT json_build_object('schemas', ARRAY(SELECT nspname FROM pg_namespace),
  'searchPath', array_to_string(ARRAY(SELECT quote_ident(s) FROM unnest(current_schemas(false)) s), ', '),
  'enums', (SELECT json_object_agg('"' || replace(nspname, '"', '""') || '"."' || replace(typname, '"', '""') || '"',
      ARRAY(SELECT enumlabel FROM pg_enum WHERE enumtypid = t.oid ORDER BY enumsortorder))
    FROM pg_type t JOIN pg_namespace n ON n.oid = typnamespace WHERE typtype = 'e'))`;

const UNDEFINED_OBJECT = '42704';
const MOST_NAME_BYTES = 63;
/** An entry of a B-tree holds about 2,700 bytes, and a character may take four. */
const LONGEST_INDEXED_TEXT = 670;
const INTEGER_TYPE = /^(?:smallint|integer|bigint|int[248]?)$/i;
const FIRST_WITH_VIRTUAL_COLUMNS = 180_000;

const EXPRESSIONS: ExpressionRules = {
  hasBooleans: true,
  wideInteger: 'bigint',
  literal(cell, type) {
    if (type.kind === 'boolean') return cell ? 'true' : 'false';
    const text = postgresText(cell, type);
    return text.includes('\\') ? quoteText(text) : quoteText(text).slice(1);
  },
  functions: {
    ...STANDARD_FUNCTIONS,
    now: () => 'CURRENT_TIMESTAMP',
    utcNow: (_, type) =>
      type?.kind === 'timestamptz' ? 'CURRENT_TIMESTAMP' : `(CURRENT_TIMESTAMP AT TIME ZONE 'UTC')`,
    today: () => 'CURRENT_DATE',
    uuid: () => 'gen_random_uuid()',
    concat: (args) => `(${args.join(' || ')})`,
    length: call('char_length'),
  },
};

export class PostgresDdl extends StandardDdl implements Ddl<PostgresConnection> {
  readonly product: string = PRODUCT;
  readonly family: string = PRODUCT;
  readonly clustersRows = false;
  readonly rollsBack = true;
  readonly expressions: ExpressionRules = EXPRESSIONS;
  readonly namespaces: Ddl['namespaces'] = {
    table: ['relations'],
    key: ['relations', 'table'],
    index: ['relations'],
    check: ['table'],
    foreignKey: ['table'],
  };
  readonly preamble: readonly string[];
  readonly #facts: ServerFacts;

  private constructor(statements: Statements, facts: ServerFacts, schema: string | undefined) {
    super(syntax, statements);
    this.#facts = facts;
    const path =
      schema === undefined ? undefined : [syntax.quote(schema), facts.searchPath].filter(Boolean).join(', ');
    this.preamble = ['SET standard_conforming_strings = on', ...(path ? [`SET search_path = ${path}`] : [])];
  }

  static async open(
    connection: PostgresConnection,
    statements: Statements,
    schema?: string,
  ): Promise<PostgresDdl> {
    const facts = JSON.parse((await connection.query(FACTS)).rows[0]?.[0] as string);
    return new PostgresDdl(statements, { ...facts, version: connection.server.version }, schema);
  }

  /** Statements that are sent together are one transaction, and a pooler keeps no LOCAL setting after it. */
  async run(connection: PostgresConnection, statements: readonly string[]): Promise<QueryResult> {
    const settings = [...this.preamble, 'SET IntervalStyle = postgres', 'SET jit = off'].map(
      (setting) => `${setting.replace('SET', 'SET LOCAL')};`,
    );
    const limits = `${liftTimeLimits(connection)} ${watchClient(connection)}`;
    return connection.query(`${settings.join(' ')} ${limits}\n${statements.join(';\n')}`);
  }

  async mayCreateIn(connection: PostgresConnection, schema: string): Promise<boolean> {
    const { rows } = await connection.query(
      `SELECT NOT pg_is_in_recovery() AND coalesce(
         (SELECT has_schema_privilege(oid, 'CREATE') FROM pg_namespace WHERE nspname = $1),
         has_database_privilege(current_database(), 'CREATE'))`,
      [schema],
    );
    return rows[0]?.[0] === 't';
  }

  async knowsType(connection: PostgresConnection, sql: string): Promise<boolean> {
    try {
      await this.run(connection, [`SELECT NULL::${sql}`]);
      return true;
    } catch (error) {
      if (classify(error).kind === 'transient') throw error;
      return classify(error).code !== UNDEFINED_OBJECT;
    }
  }

  createSchema(name: string): readonly string[] {
    // IF NOT EXISTS would still need the right to create one.
    return this.#facts.schemas.includes(name) ? [] : [`CREATE SCHEMA IF NOT EXISTS ${syntax.quote(name)}`];
  }

  chooseTypes({ name, columns }: TableRequest): TypeChoice[] {
    return columns.map((column) => {
      const { given, type, labels, isKey, hasLongTimes } = column;
      if (given) return { sql: given };
      if (labels?.every((label) => Buffer.byteLength(label) <= MOST_NAME_BYTES))
        return this.#enumFor(name, column);
      if (hasLongTimes) return { sql: 'interval' };
      if (type.kind === 'text' && type.fixed && type.length)
        return { sql: `char(${type.length})`, heedsCase: true };
      const sql = syntax.typeName(type, isKey);
      return { sql, isLarge: sql === 'json' || sql === 'xml', heedsCase: type.kind === 'text' };
    });
  }

  override takesCounter({ choice }: ChosenColumn): boolean {
    return INTEGER_TYPE.test(choice.sql);
  }

  override addIndex(
    table: TableName,
    index: IndexSchema,
    columns: readonly ChosenColumn[],
  ): string | undefined {
    const { name = '', role, definition, isConstraint } = index;
    if (!definition)
      return super.addIndex(
        table,
        { ...index, parts: index.parts.map((part) => withoutPrefix(part, role, columns)) },
        columns,
      );
    if (isConstraint) return this.addConstraint(table, name, definition.sql);
    return clauses(
      'CREATE',
      role === 'unique' && 'UNIQUE',
      `INDEX ${syntax.quote(name)} ON ${this.name(table)}`,
      definition.sql,
    );
  }

  override addCheck(table: TableName, check: CheckSchema): string {
    return clauses(super.addCheck(table, { ...check, isUnchecked: false }), check.isUnchecked && 'NOT VALID');
  }

  /** Before 18, a key from or to a partitioned table cannot be validated later, and nor can a hypertable's. */
  addForeignKey(table: TableName, key: ForeignKeySchema, isPartitioned: boolean): NewForeignKey {
    const add = this.addConstraint(table, key.name, this.references(key, () => true).definition);
    if (isPartitioned && !key.isUnchecked) return { add, lacks: [] };
    const validate = `ALTER TABLE ${this.name(table)} VALIDATE CONSTRAINT ${syntax.quote(key.name)}`;
    return {
      add: `${add} NOT VALID`,
      validate: add.endsWith('NOT ENFORCED') ? undefined : validate,
      lacks: [],
    };
  }

  inherit(table: TableName, parent: TableName): string {
    return `ALTER TABLE ${this.name(table)} INHERIT ${this.name(parent)}`;
  }

  restartCounter(table: TableName, column: string, { next }: Counter & { readonly next: bigint }): string {
    return `SELECT setval(pg_get_serial_sequence(${plainText(this.name(table))}, ${plainText(column)}), ${next}, false)`;
  }

  readonly sequences: SequenceDdl = {
    create: (name, { options, increment }) =>
      clauses(
        `CREATE SEQUENCE ${this.name(name)}`,
        options ?? (increment !== 1n && `INCREMENT BY ${increment}`),
      ),
    restart: (name, next) => `SELECT setval(${plainText(this.name(name))}, ${next}, false)`,
    nextValue: (name) => `nextval(${plainText(this.name(name))})`,
    own: (name, table, column) =>
      `ALTER SEQUENCE ${this.name(name)} OWNED BY ${this.name(table)}.${syntax.quote(column)}`,
  };

  analyze(table: TableName): string {
    return `ANALYZE ${this.name(table)}`;
  }

  protected override generatedClause({ sql, isStored }: NonNullable<NewColumn['generated']>): string {
    return super.generatedClause({
      sql,
      isStored: isStored || this.#facts.version < FIRST_WITH_VIRTUAL_COLUMNS,
    });
  }

  /** An enum sorts in the order of its labels, as the source's does. */
  #enumFor(table: TableName, { name, labels = [] }: ColumnRequest): TypeChoice {
    for (let attempt = 1; ; attempt++) {
      const suffix = `_enum${attempt > 1 ? attempt : ''}`;
      const stem = [...`${table.name}_${name}`];
      while (Buffer.byteLength(stem.join('') + suffix) > MOST_NAME_BYTES) stem.pop();
      const sql = this.name({ schema: table.schema, name: stem.join('') + suffix });
      const present = this.#facts.enums?.[sql];
      if (present && JSON.stringify(present) === JSON.stringify(labels)) return { sql };
      if (present || this.#newEnums.has(sql)) continue;
      this.#newEnums.add(sql);
      return { sql, before: `CREATE TYPE ${sql} AS ENUM (${labels.map(plainText).join(', ')})` };
    }
  }

  readonly #newEnums = new Set<string>();
}

function plainText(text: string): string {
  return EXPRESSIONS.literal(text, { kind: 'text' });
}

/** A unique prefix is a rule about the rows. Any other serves only to fit, so the whole column is better if it fits. */
function withoutPrefix(
  part: IndexPart,
  role: IndexSchema['role'],
  columns: readonly ChosenColumn[],
): IndexPart {
  const type = columns.find(({ name }) => name === part.column)?.type;
  if (part.prefix === undefined || part.column === undefined || role === 'primary' || !type) return part;
  const fits = 'length' in type && (type.length ?? Number.POSITIVE_INFINITY) <= LONGEST_INDEXED_TEXT;
  if (fits && role === 'index') return part;
  return {
    expression: `substr(${syntax.quote(part.column)}, 1, ${part.prefix})`,
    isDescending: part.isDescending,
  };
}
