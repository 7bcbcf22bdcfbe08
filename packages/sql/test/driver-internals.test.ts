// Each test changes a private part of a real driver, as a new release might.
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { createTestDatabase, hasServer } from '@rowline/testkit/servers';
import mssql from 'mssql';
import oracledb from 'oracledb';
import pg from 'pg';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { ScriptedServer } from './oracle/scripted-server';
import { startScriptedServer } from './sqlserver/scripted-server';
import { result } from './sqlserver/tds';
import { connect, readAll } from './support/sessions';

const require = createRequire(import.meta.url);
const refusal = (part) => ({
  kind: 'config',
  code: 'DRIVER_UNSUPPORTED',
  message: expect.stringContaining(part),
});

afterEach(() => vi.restoreAllMocks());

async function database(kind) {
  const db = await createTestDatabase(kind);
  onTestFinished(() => db.drop());
  return db;
}

describe.skipIf(!hasServer('mariadb'))('mysql2', () => {
  const Execute = require(join(dirname(require.resolve('mysql2')), 'lib/commands/execute.js'));

  function renameParserHook() {
    const { fieldsEOF } = Execute.prototype;
    vi.spyOn(Execute.prototype, 'fieldsEOF').mockImplementation(function (...args) {
      delete this.buildParserFromFields;
      return fieldsEOF.apply(this, args);
    });
  }

  it('is refused on connecting, and fails a read, if its parser cannot be replaced', async () => {
    const db = await database('mariadb');
    const earlier = await connect(db);
    renameParserHook();
    await expect(connect(db)).rejects.toMatchObject(refusal('buildParserFromFields'));
    await expect(readAll(earlier, 'SELECT 1')).rejects.toMatchObject(refusal('buildParserFromFields'));
  });
});

it.skipIf(!hasServer('postgres'))('pg is refused if it keeps no backend key', async () => {
  const db = await database('postgres');
  vi.spyOn(pg.Client.prototype, '_handleBackendKeyData').mockImplementation(function () {
    delete this.processID;
  });
  await expect(connect(db)).rejects.toMatchObject(refusal('processID'));
});

describe('tedious', () => {
  it('is refused if it gives no digits past the millisecond', async () => {
    const define = Object.defineProperty;
    vi.spyOn(Object, 'defineProperty').mockImplementation((object, name, descriptor) =>
      define(object, name === 'nanosecondsDelta' ? 'renamed' : name, descriptor),
    );
    await expect(connect(await startScriptedServer())).rejects.toMatchObject(refusal('nanosecondsDelta'));
  });

  it("gives values that the program's valueHandler has not changed", async () => {
    mssql.valueHandler.set(mssql.TYPES.Int, (value) => value + 1);
    onTestFinished(() => mssql.valueHandler.clear());
    const answer = (sql) => (sql === 'EXEC p' ? result([['n', 'Int']], [[1], [5]]) : undefined);
    expect(await readAll(await connect(await startScriptedServer({ answer })), 'EXEC p')).toEqual([[1], [5]]);
  });
});

describe('oracledb', () => {
  const jdbcUrl = 'jdbc:oracle:thin:app/secret@127.0.0.1/shop';

  it('is refused if its socket cannot be found', async () => {
    new ScriptedServer();
    const client = await oracledb.getConnection();
    delete client._impl.nscon.ntAdapter;
    vi.mocked(oracledb.getConnection).mockResolvedValue(client);
    await expect(connect({ jdbcUrl })).rejects.toMatchObject(refusal('nscon'));
  });

  it('is refused in thick mode', async () => {
    new ScriptedServer();
    vi.spyOn(oracledb, 'thin', 'get').mockReturnValue(false);
    await expect(connect({ jdbcUrl })).rejects.toMatchObject(refusal('thick mode'));
  });
});
