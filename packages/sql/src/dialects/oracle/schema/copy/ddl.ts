import { call, clauses, narrowedTo, STANDARD_FUNCTIONS, StandardDdl } from '../../../../design/standard-ddl';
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
  QueryResult,
  SequenceDdl,
  TableRequest,
  TypeChoice,
} from '../../../../dialect';
import type { Statements } from '../../../../statements/statements';
import type { TableName } from '../../../../table';
import type { OracleConnection } from '../../connection/connect';
import { quote, stringLiteral, syntax } from '../../syntax';
import { KEY_BYTES } from '../types';
import { PRODUCT } from './read-schema';

const LARGE_TYPE = /^(?:N?CLOB|BLOB|LONG|JSON|VECTOR)\b|XMLTYPE/i;
const UUID_GROUPS = String.raw`'(.{8})(.{4})(.{4})(.{4})(.{12})', '\1-\2-\3-\4-\5'`;

// There is no `concat`, because `||` takes NULL for the empty string.
const EXPRESSIONS: ExpressionRules = {
  hasBooleans: false,
  literal(cell, type) {
    if (type.kind === 'boolean') return cell ? '1' : '0';
    return cell === '' ? "''" : syntax.literal(cell, type);
  },
  functions: {
    ...STANDARD_FUNCTIONS,
    now: (_, type) => (type?.kind === 'timestamptz' ? 'SYSTIMESTAMP' : 'LOCALTIMESTAMP'),
    utcNow: (_, type) => (type?.kind === 'timestamptz' ? 'SYSTIMESTAMP' : 'SYS_EXTRACT_UTC(SYSTIMESTAMP)'),
    today: () => 'TRUNC(SYSDATE)',
    uuid: () => `LOWER(REGEXP_REPLACE(RAWTOHEX(SYS_GUID()), ${UUID_GROUPS}))`,
    length: call('LENGTH'),
  },
};

export class OracleDdl extends StandardDdl implements Ddl<OracleConnection> {
  readonly product: string = PRODUCT;
  readonly family: string = PRODUCT;
  readonly clustersRows = false;
  readonly expressions: ExpressionRules = EXPRESSIONS;
  readonly namespaces: Ddl['namespaces'] = {
    table: ['objects'],
    key: ['constraints', 'indexes'],
    index: ['indexes'],
    check: ['constraints'],
    foreignKey: ['constraints'],
  };
  readonly preamble: readonly string[] = [];
  /** Oracle refuses a second index on the same columns (ORA-01408). */
  readonly #indexed = new Set<string>();

  constructor(statements: Statements) {
    super(syntax, statements);
  }

  /** Each statement of DDL commits by itself. */
  async run(connection: OracleConnection, statements: readonly string[]): Promise<QueryResult> {
    let result: QueryResult = { rows: [], affected: 0 };
    for (const statement of statements) result = await connection.query(statement);
    return result;
  }

  /** A schema is a user, and making those is left to the administrator. */
  createSchema(): readonly string[] {
    return [];
  }

  chooseTypes({ columns }: TableRequest): TypeChoice[] {
    return columns.map((column) => {
      const { given, type, isKey } = column;
      const sql = given ?? syntax.typeName(type, isKey);
      const isCut = !given && [`VARCHAR2(${KEY_BYTES} BYTE)`, `RAW(${KEY_BYTES})`].includes(sql);
      return {
        sql,
        longest: isCut ? narrowedTo(KEY_BYTES, column) : undefined,
        isLarge: LARGE_TYPE.test(sql),
      };
    });
  }

  override takesCounter({ choice }: ChosenColumn): boolean {
    return /^(?:NUMBER|INT)/i.test(choice.sql);
  }

  override addColumn(table: TableName, column: NewColumn): string {
    return `ALTER TABLE ${this.name(table)} ADD (${quote(column.name)} ${this.columnDefinition(column)})`;
  }

  override addIndex(
    table: TableName,
    index: IndexSchema,
    columns: readonly ChosenColumn[],
  ): string | undefined {
    const own = index.parts.map(({ column }) => columns.find(({ name }) => name === column));
    if (own.some((column) => column?.choice.isLarge)) return undefined;
    const plain = withoutCondition(index, own);
    const listed = `${this.name(table)} ${plain.parts.map((part) => this.indexPart(part))}`;
    if (this.#indexed.has(listed) && index.role !== 'primary') return undefined;
    this.#indexed.add(listed);
    return super.addIndex(table, plain, columns);
  }

  override addCheck(table: TableName, check: CheckSchema): string {
    const add = super.addCheck(table, { ...check, isUnchecked: false });
    return clauses(add, check.isUnchecked && 'ENABLE NOVALIDATE');
  }

  addForeignKey(table: TableName, key: ForeignKeySchema): NewForeignKey {
    const has = (clause: string): boolean => /^(?:ON DELETE (?:CASCADE|SET NULL)|DEFERRABLE)/.test(clause);
    const { definition, lacks } = this.references(key, has);
    return {
      add: `${this.addConstraint(table, key.name, definition)} ENABLE NOVALIDATE`,
      validate: `ALTER TABLE ${this.name(table)} MODIFY CONSTRAINT ${quote(key.name)} VALIDATE`,
      lacks,
    };
  }

  restartCounter(table: TableName, column: string, counter: Counter & { readonly next: bigint }): string {
    return `ALTER TABLE ${this.name(table)} MODIFY (${quote(column)} ${identity(counter, counter.next)})`;
  }

  readonly sequences: SequenceDdl = {
    create: (name, { options, increment }) =>
      `CREATE SEQUENCE ${this.name(name)} ${options ?? `INCREMENT BY ${increment}`}`,
    restart: (name, next) => `ALTER SEQUENCE ${this.name(name)} RESTART START WITH ${next}`,
    nextValue: (name) => `${this.name(name)}.NEXTVAL`,
  };

  analyze({ schema, name }: TableName): string {
    const owner = schema === undefined ? 'NULL' : stringLiteral(quote(schema));
    // CALL cannot reach it, because some of its parameters are booleans.
    return `BEGIN DBMS_STATS.GATHER_TABLE_STATS(${owner}, ${stringLiteral(quote(name))}); END;`;
  }

  protected override generatedClause({ sql }: NonNullable<NewColumn['generated']>): string {
    return super.generatedClause({ sql, isStored: false });
  }

  protected override counterClause(counter: Counter): string {
    return identity(counter);
  }
}

/** It is never ALWAYS, since Oracle has no way to give such a column the source's values. */
function identity({ increment }: Counter, next?: bigint): string {
  const options = clauses(next !== undefined && `START WITH ${next}`, `INCREMENT BY ${increment}`);
  return `GENERATED BY DEFAULT ON NULL AS IDENTITY (${options})`;
}

/**
 * Oracle has no partial index, and takes (1, NULL) twice for a clash. It leaves out the rows whose parts are all
 * NULL, though, so each part of a unique index is made NULL for the rows that must not count.
 */
function withoutCondition(index: IndexSchema, columns: readonly (ChosenColumn | undefined)[]): IndexSchema {
  const { role, parts, where } = index;
  if (role !== 'unique') return { ...index, where: undefined };
  const optional = parts.length > 1 ? columns.filter((column) => column?.nullable && !column.given) : [];
  const conditions = [where, ...optional.map((column) => `${quote(column?.name ?? '')} IS NOT NULL`)];
  const condition = conditions.filter(Boolean).join(' AND ');
  if (!condition) return index;
  const guarded = parts.map(({ column, expression }) => ({
    expression: `CASE WHEN ${condition} THEN ${expression ?? quote(column as string)} END`,
  }));
  return { ...index, parts: guarded, where: undefined };
}
