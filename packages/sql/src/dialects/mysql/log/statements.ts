import type { QualifiedName } from '../../../dialect';
import { isWord, type Token, tokenize } from '../../../query/tokenize';
import { syntax } from '../syntax';

/** What a statement in the log means for the tables that it names. */
export type Statement =
  | { readonly kind: 'begin' | 'commit' | 'rollback' | 'harmless' }
  | {
      readonly kind: 'savepoint' | 'rollback-to' | 'xa-end' | 'xa-commit' | 'xa-rollback';
      readonly name: string;
    }
  | { readonly kind: 'drop-database'; readonly name: string }
  | { readonly kind: 'truncate' | 'rewrite'; readonly tables: readonly QualifiedName[] }
  /** It leaves the rows as they are, unless a column that it drops comes back. */
  | {
      readonly kind: 'define';
      readonly tables: readonly QualifiedName[];
      readonly dropped: readonly string[];
    }
  /** It changes rows. `names` has all that it mentions, which may be views and routines. */
  | { readonly kind: 'write'; readonly tables: readonly QualifiedName[]; readonly names: readonly string[] };

const CHANGES_NO_ROWS =
  /^(?:CREATE|ALTER|DROP|RENAME|GRANT|REVOKE|FLUSH|ANALYZE|OPTIMIZE|SET|RELEASE|(?:UN)?INSTALL)\b/;

// These match the outline of one clause of an ALTER TABLE.
const KEEPS_ROWS = new RegExp(
  `^(?:${[
    '(?:ADD|DROP|RENAME|ALTER)(?: CONSTRAINT(?: \\S+)?)? (?:INDEX|KEY|UNIQUE|FULLTEXT|SPATIAL|CHECK)',
    'ADD PARTITION',
    'ALTER(?: COLUMN)? \\S+ (?:SET|DROP) (?:DEFAULT|VISIBLE|INVISIBLE)',
    '(?:ALGORITHM|LOCK|COMMENT|AUTO_INCREMENT|ROW_FORMAT|FORCE|STATS_\\w+|(?:DIS|EN)ABLE KEYS|ENGINE(?: =)? INNODB)',
  ].join('|')})(?: |$)`,
);
const FILLS_COLUMN =
  /\b(?:NOT NULL|DEFAULT (?!NULL)|AUTO_INCREMENT|SERIAL|AS|PRIMARY|TIMESTAMP|CASCADE|SET NULL|SYSTEM)/;
const DROPS_COLUMN = /^DROP (?:COLUMN )?(?:IF EXISTS )?\S+$/;
const MOVES_ROWS = /\b(?:PARTITION|PARTITIONING|TABLESPACE|CONVERT|ENGINE(?! (?:= )?INNODB))\b/;

/** `database` is the session's, which a name with no database belongs to. */
export function readStatement(sql: string, database: string): Statement {
  if (sql === 'BEGIN' || sql === 'COMMIT') return { kind: sql === 'BEGIN' ? 'begin' : 'commit' };
  // What a versioned comment holds is run.
  const bare = sql.replace(/\/\*M?!\d*(.*?)\*\//gs, ' $1 ');
  let tokens = tokenize(bare, syntax.lexicon).filter(({ kind }) => kind !== 'blank');
  if (isWord(tokens[0], 'SET') && isWord(tokens[1], 'STATEMENT')) {
    tokens = tokens.slice(tokens.findIndex((token) => isWord(token, 'FOR')) + 1);
  }
  const head = outline(tokens.slice(0, 8));
  /** The tokens after the words that match, if they do. */
  const after = (words: RegExp): Token[] | undefined => {
    const match = words.exec(head)?.[0].trim();
    return match === undefined ? undefined : tokens.slice(match.split(' ').length);
  };
  const namesIn = (rest: readonly Token[]): QualifiedName[] => qualifiedNames(rest, database);

  const control = readControl(head, tokens);
  if (control) return control;
  const truncated = after(/^TRUNCATE (?:TABLE )?/);
  if (truncated) return { kind: 'truncate', tables: namesIn(truncated).slice(0, 1) };
  const droppedDatabase = after(/^(?:DROP|CREATE OR REPLACE) (?:DATABASE|SCHEMA) (?:IF EXISTS )?/);
  if (droppedDatabase) return { kind: 'drop-database', name: nameOf(droppedDatabase[0]) };
  const replaced = after(/^(?:DROP TABLES?|RENAME TABLES?|REPAIR) /);
  if (replaced) return { kind: 'rewrite', tables: namesIn(replaced) };
  const created = after(/^CREATE (?:OR REPLACE )?TABLE (?:IF NOT EXISTS )?/);
  if (created) {
    const tables = namesIn(created).slice(0, 1);
    return head.startsWith('CREATE OR')
      ? { kind: 'rewrite', tables }
      : { kind: 'define', tables, dropped: [] };
  }
  const altered = after(/^ALTER (?:ONLINE )?(?:IGNORE )?TABLE (?:IF EXISTS )?/);
  if (altered) return readAlter(altered, database, /^ALTER (?:ONLINE )?IGNORE/.test(head));
  if (CHANGES_NO_ROWS.test(head)) return { kind: 'harmless' };
  const inserted = after(/^(?:INSERT|REPLACE) (?:(?:LOW_PRIORITY|HIGH_PRIORITY|DELAYED|IGNORE|INTO) )*/);
  const all = namesIn(tokens);
  return {
    kind: 'write',
    tables: inserted ? namesIn(inserted).slice(0, 1) : all,
    names: all.map(({ name }) => name),
  };
}

function readControl(head: string, tokens: readonly Token[]): Statement | undefined {
  if (head === 'ROLLBACK') return { kind: 'rollback' };
  if (head.startsWith('XA START')) return { kind: 'begin' };
  const isSavepoint = head.startsWith('SAVEPOINT ');
  if (isSavepoint || head.startsWith('ROLLBACK TO ')) {
    return { kind: isSavepoint ? 'savepoint' : 'rollback-to', name: nameOf(tokens.at(-1)).toLowerCase() };
  }
  const kind = (['xa-end', 'xa-commit', 'xa-rollback'] as const).find((name) =>
    head.startsWith(name.replace('-', ' ').toUpperCase()),
  );
  return (
    kind && {
      kind,
      name: tokens
        .slice(2)
        .map(({ text }) => text.toLowerCase())
        .join(''),
    }
  );
}

/** Takes what follows ALTER TABLE. A clause that is not known to leave the rows alone is taken to change them. */
function readAlter(tokens: readonly Token[], database: string, dropsDuplicates: boolean): Statement {
  const tables = qualifiedNames(tokens, database).slice(0, 1);
  const clauses: Token[][] = [[]];
  for (const token of tokens.slice(tokens[1]?.text === '.' ? 3 : 1)) {
    if (token.text === ',' && token.depth === 0) clauses.push([]);
    else clauses.at(-1)?.push(token);
  }
  const dropped: string[] = [];
  const others: QualifiedName[] = [];
  let keepsRows = !dropsDuplicates;
  for (const clause of clauses) {
    const text = outline(clause);
    const movesRows = MOVES_ROWS.test(text) && !text.startsWith('ADD PARTITION');
    const addsEmpty = text.startsWith('ADD ') && !FILLS_COLUMN.test(text);
    if (DROPS_COLUMN.test(text)) dropped.push(nameOf(clause.at(-1)));
    else if (movesRows || !(addsEmpty || KEEPS_ROWS.test(text))) keepsRows = false;
    // Another table may gain or lose these rows.
    if (/^(?:RENAME(?! (?:COLUMN|INDEX|KEY) )|EXCHANGE|CONVERT (?:PARTITION|TABLE))/.test(text)) {
      others.push(...qualifiedNames(clause, database));
    }
  }
  return keepsRows
    ? { kind: 'define', tables, dropped }
    : { kind: 'rewrite', tables: [...tables, ...others] };
}

/** The words in capitals, with `?` for each quoted name or string. */
function outline(tokens: readonly Token[]): string {
  return tokens
    .map(({ kind, text }) => (kind === 'name' || kind === 'string' ? '?' : text.toUpperCase()))
    .join(' ');
}

function nameOf(token: Token | undefined): string {
  const { kind, text = '' } = token ?? {};
  const quote = text[0] as string;
  return kind === 'name' ? text.slice(1, -1).replaceAll(quote + quote, quote) : text;
}

/** Every word or quoted name, as the table that it would be. In `a.b`, only `b` is one. */
function qualifiedNames(tokens: readonly Token[], database: string): QualifiedName[] {
  return tokens.flatMap((token, index) => {
    if ((token.kind !== 'word' && token.kind !== 'name') || tokens[index + 1]?.text === '.') return [];
    return {
      schema: tokens[index - 1]?.text === '.' ? nameOf(tokens[index - 2]) : database,
      name: nameOf(token),
    };
  });
}
