import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { dialect } from '../src/sqlite';

it('never shows the half-written transaction of a killed process', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'rowline-sqlite-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, 'test.db');
  // The blob outgrows the page cache, so part of the transaction reaches the file.
  const script = `
    const database = new (require('node-sqlite3-wasm').Database)(process.argv[1]);
    database.exec('CREATE TABLE t (b BLOB); BEGIN; INSERT INTO t VALUES (randomblob(5000000))');
    process.kill(process.pid, 'SIGKILL');`;
  spawnSync(process.execPath, ['--input-type=commonjs', '-e', script, path], { cwd: import.meta.dirname });

  const connection = await dialect.endpoint(`jdbc:sqlite:${path}`, undefined).connect(console);
  onTestFinished(() => connection.close());
  await expect(connection.query('SELECT count(*) FROM t')).rejects.toThrow('database is locked');
  rmdirSync(`${path}.lock`);
  await expect(connection.query('SELECT count(*) FROM t')).rejects.toThrow('unfinished transaction');
});
