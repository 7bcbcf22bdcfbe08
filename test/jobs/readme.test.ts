import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { onEachServer } from './support';

const at = (path) => new URL(`../../packages/${path}`, import.meta.url);

onEachServer((databases) => {
  test("the example in the runner's README runs on the built packages", async () => {
    const { source, target } = databases;
    await source.query(
      "CREATE TABLE events (id int PRIMARY KEY, secret text); INSERT INTO events VALUES (7, 'x')",
    );
    const [, example] = /```ts\n(.*?)```/s.exec(readFileSync(at('runner/README.md'), 'utf8'));
    const script = example.replace(/@rowline\/(\w+)/g, (_, name) => at(`${name}/dist/index.js`).href);
    const urlOf = ({ jdbcUrl, credentials: { username, password } }) =>
      `${jdbcUrl}?${new URLSearchParams({ user: username, password })}`;
    const env = { ...process.env, SOURCE_URL: urlOf(source), TARGET_URL: urlOf(target) };
    const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script], {
      env,
    });
    expect(stdout).toBe('1 rows, up to 7\n');
    expect(await target.query('SELECT * FROM events')).toEqual([{ id: '7' }]);
  });
});
