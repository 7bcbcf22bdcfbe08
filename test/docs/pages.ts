import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse } from 'yaml';

export const REPOSITORY = fileURLToPath(new URL('../..', import.meta.url));

const list = (folder: string, recursive = false) =>
  readdirSync(join(REPOSITORY, folder), { recursive, encoding: 'utf8' }).map((name) => join(folder, name));

/** The path of every Markdown page, from the root of the repository. */
export const PAGES = [
  ...list('.'),
  ...list('docs', true),
  ...[...list('packages'), ...list('apps')].map((folder) => `${folder}/README.md`),
].filter((page) => page.endsWith('.md') && existsSync(join(REPOSITORY, page)));

/** What an `<!-- example … -->` comment above a block can say, in YAML. */
interface SetUp {
  /** Statements to run first, by the name of the database. */
  sql?: Record<string, string>;
  files?: Record<string, string>;
  stdin?: string;
  /** Text that the output must contain. */
  prints?: string;
  /** On a shell block: it and the page's later shell blocks run in order, as one script. */
  script?: boolean;
  /** The exit code of a shell block, unless it is 0. */
  exits?: number;
  /** Why the block cannot run. It is still type-checked or validated. */
  checkOnly?: string;
}

export interface Block extends SetUp {
  page: string;
  /** `page:line` */
  place: string;
  language: string;
  code: string;
}

const BLOCK = /(?:<!-- example\s((?:(?!-->).)*)-->\s*?)?^( *)```(\w*)[^\n]*\n(.*?)^ *```$/gms;
const LANGUAGES = { typescript: 'ts', javascript: 'js', yml: 'yaml' };

const read = (page: string) => readFileSync(join(REPOSITORY, page), 'utf8');

/** The code blocks in the comments of the packages' source, which follow `@example`. */
export function commentExamples(): Block[] {
  const sources = list('packages').flatMap((folder) => list(`${folder}/src`, true));
  return sources
    .filter((file) => file.endsWith('.ts'))
    .flatMap((file) => blocksIn(file, read(file).replaceAll(/^ *\* ?/gm, '')));
}

export const blocksOf = (page: string) => blocksIn(page, read(page));

function blocksIn(page: string, text: string): Block[] {
  return [...text.matchAll(BLOCK)].map(({ 1: setUp = '', 2: indent, 3: language, 4: code, index }) => ({
    ...parse(setUp),
    page,
    place: `${page}:${text.slice(0, index).split('\n').length}`,
    language: LANGUAGES[language] ?? language,
    code: code.replaceAll(new RegExp(`^${indent}`, 'gm'), ''),
  }));
}

const proseOf = (page: string) => read(page).replaceAll(BLOCK, '');

export function relativeLinksOf(page: string): string[] {
  const links = proseOf(page)
    .replaceAll(/`[^`\n]*`/g, '')
    .matchAll(/\]\(([^)\s]+)[^)]*\)|^\[[^\]]+\]: +(\S+)/gm);
  return [...links].map((link) => link[1] ?? link[2]).filter((target) => !/^[a-z]+:/.test(target));
}

/** As GitHub makes them from headings. */
export function anchorsOf(page: string): string[] {
  return [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replaceAll(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );
}
