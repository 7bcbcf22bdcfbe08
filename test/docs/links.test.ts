import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { anchorsOf, PAGES, REPOSITORY, relativeLinksOf } from './pages';

function resolves(page: string, link: string): boolean {
  const [path, anchor] = decodeURI(link).split('#');
  const target = path ? join(dirname(page), path) : page;
  if (!existsSync(join(REPOSITORY, target))) return false;
  return anchor === undefined || !target.endsWith('.md') || anchorsOf(target).includes(anchor);
}

test.for(PAGES)('the relative links of %s resolve', (page) => {
  expect(relativeLinksOf(page).filter((link) => !resolves(page, link))).toEqual([]);
});

test('links are found, and a missing file or heading is noticed', () => {
  expect(relativeLinksOf('CONTRIBUTING.md')).toContain('docs/adding-a-dialect.md');
  const links = ['#writing-tests', '#no-such-heading', 'no-such-page.md'];
  expect(links.map((link) => resolves('CONTRIBUTING.md', link))).toEqual([true, false, false]);
});
