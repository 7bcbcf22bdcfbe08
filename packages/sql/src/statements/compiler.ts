import { type AddColumnNode, DefaultQueryCompiler, type IdentifierNode, type RawNode } from 'kysely';
import type { Syntax } from '../roles/syntax';

/** Kysely reads dots, stars and " as " in a name as syntax, so names pass through it with those escaped. */
export function escapeName(name: string): string {
  return name.replace(/[%.*\s]/g, (char) => `%${char.charCodeAt(0)};`);
}

function unescapeName(name: string): string {
  return name.replace(/%(\d+);/g, (_, code: string) => String.fromCharCode(Number(code)));
}

/** Writes Kysely's statements with the names and placeholders of any dialect. */
export class SyntaxCompiler extends DefaultQueryCompiler {
  readonly #syntax: Syntax;

  constructor(syntax: Syntax) {
    super();
    this.#syntax = syntax;
  }

  /** Keywords are in capitals, as users read this SQL in logs and plans. All else is appended as it is. */
  protected override append(keywords: string): void {
    super.append(keywords.toUpperCase());
  }

  protected override visitIdentifier({ name }: IdentifierNode): void {
    super.append(this.#syntax.quote(unescapeName(name)));
  }

  protected override visitRaw({ sqlFragments, parameters }: RawNode): void {
    for (const [index, fragment] of sqlFragments.entries()) {
      super.append(fragment);
      const parameter = parameters[index];
      if (parameter) this.visitNode(parameter);
    }
  }

  protected override appendValue(parameter: unknown): void {
    super.append(this.#syntax.parameter(this.numParameters));
    this.addParameter(parameter);
  }

  protected override appendImmediateValue(): void {
    throw new Error('write a literal with Statements.literal, which knows its type');
  }

  /** SQL Server and Oracle refuse the word COLUMN here, and the others do not need it. */
  protected override visitAddColumn({ column }: AddColumnNode): void {
    this.append('add ');
    this.visitNode(column);
  }
}
