import { portableType } from '@rowline/core/internal';
import { clauses, narrowedTo } from '../../../../design/standard-ddl';
import type { ColumnRequest, TableRequest, TypeChoice } from '../../../../dialect';
import { syntax } from '../../syntax';
import { enumType } from './columns';
import { keyLengths, rowShares, storageOf } from './storage';

export interface TypeSupport {
  readonly isMariadb: boolean;
  readonly version: number;
  readonly collations: ReadonlySet<string>;
}

/** A text or binary column whose length is still open to change. */
interface Sized {
  readonly family: 'CHAR' | 'BINARY';
  readonly length: number | undefined;
  readonly isFixed?: boolean;
  readonly collation?: string;
}

const LONGEST_FIXED = 255;
/** A longer VARCHAR saves nothing over TEXT, and takes the room of the row's other columns. */
const LONGEST_VARYING = 4000;
/** For a part's length and NULL flag. MySQL 9.7 takes a foreign key that leaves no room for them, and then crashes on it. */
const KEY_PART_OVERHEAD = 3;
const LONGEST_LABEL = 255;
const FIRST_MARIADB_WITH: Readonly<Record<string, number>> = {
  inet6: 0,
  uuid: 100_700,
  inet4: 101_000,
  vector: 110_700,
};
const FIRST_MYSQL_WITH: Readonly<Record<string, number>> = { vector: 90_000 };

export function chooseTypes({ columns, keys, kinship }: TableRequest, support: TypeSupport): TypeChoice[] {
  const drafts = columns.map((column) => {
    const own = kinship === 'none' ? column.given : ownType(column, support);
    return own ?? naturalType(column, support);
  });
  const longest = fitKeys(columns, drafts, keys);
  fitRow(columns, drafts);
  return drafts.map((draft, at) => ({ sql: sqlOf(draft), longest: longest[at] }));
}

/** Between MySQL and MariaDB, or two versions of one, a column keeps its type, in the nearest collation. */
function ownType({ given, source }: ColumnRequest, support: TypeSupport): string | undefined {
  const { nativeType, collation, declaration } = source;
  if (given && given !== declaration.sql) return given;
  const name = /^\w+/.exec(nativeType)?.[0] ?? '';
  if (name === '') return undefined;
  // MariaDB's JSON is LONGTEXT with a check, which only this name brings along.
  if (name === 'json') return 'JSON';
  const first = (support.isMariadb ? FIRST_MARIADB_WITH : FIRST_MYSQL_WITH)[name];
  if (name in FIRST_MARIADB_WITH && (first === undefined || support.version < first)) return undefined;
  if (given && (!collation || support.collations.has(collation))) return given;
  // MariaDB notes a compressed column in a comment.
  const type = source.labels ? nativeType : nativeType.replace(/ \/\*M?!.*\*\/$/, '');
  return clauses(type, collation && characterSet(nearestCollation(collation, support)));
}

function nearestCollation(collation: string, { collations }: TypeSupport): string {
  const charset = collation.slice(0, collation.indexOf('_'));
  const [, accents = 'ai', letterCase] = /(?:_(ai|as))?_(ci|cs)$/.exec(collation) ?? [];
  const strength = `${letterCase === 'cs' ? 'as' : accents}_${letterCase}`;
  const endings = [
    collation.slice(charset.length + 1),
    ...(letterCase ? [`0900_${strength}`, `uca1400_nopad_${strength}`] : []),
    ...(strength === 'ai_ci' ? ['unicode_520_nopad_ci', 'unicode_520_ci', 'general_ci'] : []),
    ...['nopad_bin', '0900_bin', 'bin'],
  ];
  // Older servers know utf8mb3 only as utf8.
  const charsets = charset.replace(/^utf8(?:mb3)?$/, 'utf8mb3 utf8').split(' ');
  const candidates = endings.flatMap((ending) => charsets.map((name) => `${name}_${ending}`));
  return candidates.find((name) => collations.has(name)) ?? 'utf8mb4_bin';
}

function characterSet(collation: string | undefined): string {
  if (!collation) return 'CHARACTER SET utf8mb4';
  return `CHARACTER SET ${collation.slice(0, collation.indexOf('_'))} COLLATE ${collation}`;
}

/** Text compares as it does in the source: by case and by trailing spaces, which only padded text ignores. */
function collationFor({ source: { ignoresCase }, type }: ColumnRequest, support: TypeSupport): string {
  if (ignoresCase) return nearestCollation('utf8mb4_0900_as_ci', support);
  return 'fixed' in type && type.fixed ? 'utf8mb4_bin' : nearestCollation('utf8mb4_nopad_bin', support);
}

function naturalType(column: ColumnRequest, support: TypeSupport): string | Sized {
  const { type: given, source, labels, isKey } = column;
  // Text with no source to follow compares as the database's own does, unless it must be told apart.
  const collation = source.nativeType || isKey ? collationFor(column, support) : undefined;
  if (labels?.length && labels.every(isLabel)) return `${enumType(labels)} ${characterSet(collation)}`;
  const sql = syntax.typeName(given, false);
  const type = portableType(given);
  const size = { length: 'length' in type ? type.length : undefined, isFixed: 'fixed' in type && type.fixed };
  if (sql === 'LONGBLOB') return { family: 'BINARY', ...size };
  const isText = /^(?:VARCHAR|LONGTEXT)/.test(sql) || (isKey && /^(?:JSON|GEOMETRY)/.test(sql));
  // Whether it allows NULL is said elsewhere.
  return isText ? { family: 'CHAR', ...size, collation } : sql.replace(/ NULL$/, '');
}

/** The server cuts a label's trailing spaces, and shows a character of four bytes as a question mark. */
function isLabel(label: string): boolean {
  return label.length <= LONGEST_LABEL && !/ $|[\u{10000}-\u{10ffff}]/u.test(label);
}

function sqlOf(draft: string | Sized): string {
  if (typeof draft === 'string') return draft;
  const { family, length = Number.POSITIVE_INFINITY, isFixed, collation } = draft;
  const large = family === 'CHAR' ? 'LONGTEXT' : 'LONGBLOB';
  const sized = `${isFixed && length <= LONGEST_FIXED ? '' : 'VAR'}${family}(${length})`;
  return clauses(length > LONGEST_VARYING ? large : sized, family === 'CHAR' && characterSet(collation));
}

/** Shortens the columns of keys until each key fits. Gives the new lengths of those that may now be too short. */
function fitKeys(
  columns: readonly ColumnRequest[],
  drafts: (string | Sized)[],
  keys: TableRequest['keys'],
): (number | undefined)[] {
  const longest: (number | undefined)[] = [];
  for (const key of [...keys].sort((a, b) => b.length - a.length)) {
    const places = key
      .map((name) => columns.findIndex((column) => column.name === name))
      .filter((at) => at >= 0);
    const storages = places.map((at) => storageOf(sqlOf(drafts[at] as string | Sized)));
    const lengths = keyLengths(storages, KEY_PART_OVERHEAD);
    for (const [part, at] of places.entries()) {
      const draft = drafts[at];
      const length = lengths[part];
      if (typeof draft !== 'object' || length === undefined) continue;
      drafts[at] = { ...draft, length, isFixed: false };
      longest[at] = narrowedTo(length, columns[at] as ColumnRequest);
    }
  }
  return longest;
}

/** Stores columns apart from the row, those that free the most room first, until the row fits. */
function fitRow(columns: readonly ColumnRequest[], drafts: (string | Sized)[]): void {
  for (const limit of [0, 1] as const) {
    const shareOf = (draft: string | Sized): number => rowShares(storageOf(sqlOf(draft)))[limit];
    let total = drafts.reduce((sum, draft) => sum + shareOf(draft), 0);
    const movable = drafts.flatMap((draft, at) => {
      if (typeof draft === 'string' || columns[at]?.isKey) return [];
      const moved = { ...draft, length: undefined };
      return [{ at, moved, saving: shareOf(draft) - shareOf(moved) }];
    });
    for (const { at, moved, saving } of movable.sort((a, b) => b.saving - a.saving || b.at - a.at)) {
      if (total <= 1 || saving <= 0) break;
      drafts[at] = moved;
      total -= saving;
    }
  }
}
