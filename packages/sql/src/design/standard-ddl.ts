import type {
  CheckSchema,
  ChosenColumn,
  ColumnRequest,
  Counter,
  ExpressionRules,
  ForeignKeySchema,
  IndexPart,
  IndexSchema,
  NewColumn,
  NewTable,
  Syntax,
} from '../dialect';
import type { Statements } from '../statements/statements';
import { qualifiedName, type TableName } from '../table';

export const call =
  (name: string) =>
  (args: readonly string[]): string =>
    `${name}(${args.join(', ')})`;

export const STANDARD_FUNCTIONS: ExpressionRules['functions'] = {
  abs: call('ABS'),
  coalesce: call('COALESCE'),
  lower: call('LOWER'),
  upper: call('UPPER'),
  trim: call('TRIM'),
};

/** Joins the clauses that are there. */
export function clauses(...parts: readonly (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(' ');
}

/** How many characters or bytes a key's column holds, if that is fewer than the source's may. */
export function narrowedTo(longest: number, { type, isKey }: ColumnRequest): number | undefined {
  const isSized = ['text', 'binary', 'other', 'json', 'array'].includes(type.kind);
  const length = 'length' in type ? type.length : undefined;
  return isKey && isSized && (length ?? Number.POSITIVE_INFINITY) > longest ? longest : undefined;
}

/** The DDL of standard SQL. A dialect extends it, and states where it differs. */
export abstract class StandardDdl {
  protected readonly syntax: Syntax;
  protected readonly statements: Statements;

  constructor(syntax: Syntax, statements: Statements) {
    this.syntax = syntax;
    this.statements = statements;
  }

  takesCounter({ type }: ChosenColumn, _counter: Counter): boolean {
    return type.kind === 'integer';
  }

  createTable(table: NewTable): readonly string[] {
    const { statements } = this;
    const { kysely, sql } = statements;
    let create = kysely.schema.createTable(statements.table(table.name));
    for (const column of table.columns) {
      create = create.addColumn(statements.column(column.name), sql.raw(this.columnDefinition(column)));
    }
    // The builder has no place for a key on a prefix, nor for an index, so they go after its last column.
    const bare = statements.compile(create).sql.slice(0, -1);
    const whole = `${[bare, ...this.tableKeys(table)].join(', ')})`;
    return [clauses(whole, this.tableOptions(table)), ...this.comments(table)];
  }

  addColumn(table: TableName, column: NewColumn): string {
    const { statements } = this;
    const alter = statements.kysely.schema.alterTable(statements.table(table));
    const definition = statements.sql.raw(this.columnDefinition(column));
    return statements.compile(alter.addColumn(statements.column(column.name), definition)).sql;
  }

  addIndex(table: TableName, index: IndexSchema, columns: readonly ChosenColumn[]): string | undefined {
    const isLarge = ({ column }: IndexPart): boolean =>
      columns.some(({ name, choice }) => name === column && choice.isLarge);
    if (index.method || index.parts.some(isLarge)) return undefined;
    const isPlain = !index.where && index.parts.every(({ column }) => column !== undefined);
    if (index.role === 'index' || !isPlain) return this.createIndex(table, index);
    return this.addConstraint(table, index.name, this.keyDefinition(index));
  }

  addCheck(table: TableName, { name, condition, isUnchecked, attributes }: CheckSchema): string | undefined {
    if (isUnchecked) return undefined;
    return this.addConstraint(table, name, clauses(`CHECK (${condition.sql})`, attributes));
  }

  dropForeignKey(table: TableName, name: string): string {
    const { statements } = this;
    const alter = statements.kysely.schema.alterTable(statements.table(table));
    return statements.compile(alter.dropConstraint(statements.column(name))).sql;
  }

  protected name(table: TableName): string {
    return qualifiedName(this.syntax, table);
  }

  protected list(columns: readonly string[]): string {
    return `(${columns.map((column) => this.syntax.quote(column)).join(', ')})`;
  }

  protected columnDefinition(column: NewColumn): string {
    const { choice, generated, counter } = column;
    return clauses(
      choice.sql,
      generated && this.generatedClause(generated),
      counter && this.counterClause(counter),
      column.default !== undefined && `DEFAULT ${column.default}`,
      !column.nullable && 'NOT NULL',
      column.attributes,
    );
  }

  protected generatedClause({ sql, isStored }: NonNullable<NewColumn['generated']>): string {
    return `GENERATED ALWAYS AS (${sql}) ${isStored ? 'STORED' : 'VIRTUAL'}`;
  }

  protected counterClause({ isAlways, increment, options }: Counter): string {
    const sequence = options ?? (increment === 1n ? undefined : `INCREMENT BY ${increment}`);
    return clauses(
      `GENERATED ${isAlways ? 'ALWAYS' : 'BY DEFAULT'} AS IDENTITY`,
      sequence && `(${sequence})`,
    );
  }

  protected tableKeys({ primaryKey }: NewTable): string[] {
    if (!primaryKey) return [];
    return [clauses(this.constraintName(primaryKey.name), this.keyDefinition(primaryKey))];
  }

  protected tableOptions({ options }: NewTable): string | undefined {
    return options;
  }

  protected comments({ name, comment, columns }: NewTable): string[] {
    const on = (subject: string, text: string | undefined): string[] =>
      text ? [`COMMENT ON ${subject} IS ${this.syntax.literal(text, { kind: 'text' })}`] : [];
    return [
      ...on(`TABLE ${this.name(name)}`, comment),
      ...columns.flatMap((column) =>
        on(`COLUMN ${this.name(name)}.${this.syntax.quote(column.name)}`, column.comment),
      ),
    ];
  }

  protected keyDefinition({ role, parts }: IndexSchema): string {
    const columns = parts.map(({ column }) => column as string);
    return `${role === 'primary' ? 'PRIMARY KEY' : 'UNIQUE'} ${this.list(columns)}`;
  }

  protected indexPart({ column, expression, isDescending }: IndexPart): string {
    return clauses(
      column === undefined ? `(${expression})` : this.syntax.quote(column),
      isDescending && 'DESC',
    );
  }

  protected createIndex(table: TableName, { name = '', role, parts, where }: IndexSchema): string {
    const { statements } = this;
    const create = statements.kysely.schema
      .createIndex(statements.column(name))
      .on(statements.table(table))
      .expression(statements.sql.raw(parts.map((part) => this.indexPart(part)).join(', ')));
    const { sql } = statements.compile(role === 'index' ? create : create.unique());
    return clauses(sql, where && `WHERE ${where}`);
  }

  protected addConstraint(table: TableName, name: string | undefined, definition: string): string {
    return clauses(`ALTER TABLE ${this.name(table)} ADD`, this.constraintName(name), definition);
  }

  /** The key without the clauses that `has` denies, which are given back in `lacks`. */
  protected references(
    key: ForeignKeySchema,
    has: (clause: string) => boolean,
  ): { readonly definition: string; readonly lacks: string[] } {
    const parent = this.name(key.parent);
    if (key.definition) return { definition: key.definition.join(parent), lacks: [] };
    const wanted = [
      key.onDelete && `ON DELETE ${key.onDelete}`,
      key.onUpdate && `ON UPDATE ${key.onUpdate}`,
      key.deferrable && `DEFERRABLE INITIALLY ${key.deferrable}`,
    ].filter((clause) => clause !== undefined);
    const start = `FOREIGN KEY ${this.list(key.columns)} REFERENCES ${parent} ${this.list(key.parentColumns)}`;
    // Where nothing can be deferred, RESTRICT is what a key does anyway.
    const lacks = wanted.filter((clause) => !has(clause) && !clause.endsWith('RESTRICT'));
    return { definition: clauses(start, ...wanted.filter(has)), lacks };
  }

  /** A query that gives a row if any row of the table has no parent. */
  protected orphanQuery(table: TableName, { columns, parent, parentColumns }: ForeignKeySchema): string {
    const { quote } = this.syntax;
    const given = columns.map((column) => `c.${quote(column)} IS NOT NULL`);
    const equal = columns.map((column, at) => `p.${quote(parentColumns[at] as string)} = c.${quote(column)}`);
    const noParent = `NOT EXISTS (SELECT 1 FROM ${this.name(parent)} p WHERE ${equal.join(' AND ')})`;
    const orphans = `SELECT 1 AS found FROM ${this.name(table)} c WHERE ${[...given, noParent].join(' AND ')}`;
    return this.syntax.limit(`${orphans} ORDER BY 1`, 1);
  }

  private constraintName(name: string | undefined): string | undefined {
    return name && `CONSTRAINT ${this.syntax.quote(name)}`;
  }
}
