// The real driver, with only its socket replaced: it checks the arguments, parses the statements, encodes
// the binds and decodes the rows. The answers come from a script, so nothing here shows what Oracle does.
import { createRequire } from 'node:module';
import { Socket } from 'node:net';
import oracledb from 'oracledb';
import { vi } from 'vitest';

export const driverModule = (path) => createRequire(import.meta.url)(`oracledb/lib/${path}.js`);

driverModule('thin/index');
const ThinConnection = driverModule('thin/connection');
const StatementCache = driverModule('thin/statementCache');
const { BaseBuffer, GrowableBuffer } = driverModule('impl/datahandlers/buffer');
const { transformErr } = driverModule('errors');

const CHUNKED = 254;
const caps = { ttcFieldVersion: 0, maxStringSize: 32_767, checkNCharsetId() {} };

class Received extends BaseBuffer {
  _readBytesWithLength(length) {
    if (length !== CHUNKED) return this.readBytes(length);
    const chunks = [];
    for (let size = this.readUB4(); size > 0; size = this.readUB4()) chunks.push(this.readBytes(size));
    return Buffer.concat(chunks);
  }
}

function transmit(write) {
  const out = new GrowableBuffer(Buffer.alloc(256), caps);
  write(out);
  return new Received(out.buf.subarray(0, out.pos), caps);
}

/** A result column: `field('N', 'NUMBER', { precision: 10, scale: 2 })`. */
export function field(name, type, { precision = 0, scale = 0, size = 0 } = {}) {
  return { name, type: oracledb[`DB_TYPE_${type}`], precision, scale, size };
}

const textFields = (count) => Array.from({ length: count }, (_, i) => field(`C${i}`, 'VARCHAR'));

/** An answer of text rows. */
export const textRows = (rows) => ({ fields: textFields(rows[0]?.length ?? 1), rows });

export const serverError = (message) => ({ error: message });

function writeFields(out, fields) {
  const zeros = (count) => out.writeBytes(Buffer.alloc(count));
  out.writeUB4(0);
  out.writeUB4(fields.length);
  zeros(1);
  for (const { name, type, precision, scale, size } of fields) {
    out.writeBytes(Buffer.from([type._oraTypeNum, 0, precision, scale & 0xff]));
    out.writeUB4(size || 22);
    zeros(5);
    out.writeUInt8(type._csfrm);
    out.writeUB4(size);
    zeros(2);
    out.writeUB4(1);
    out.writeBytesWithLength(Buffer.from(name));
    zeros(4);
  }
  zeros(6);
}

function sendRows(message, cursor, count) {
  for (const row of cursor.rows.slice(cursor.sent, cursor.sent + count)) {
    const received = transmit((out) => {
      message.outVariables.forEach((variable, index) => {
        const isLong = /LONG/.test(variable.type.name);
        const type = variable.type === oracledb.DB_TYPE_NUMBER ? variable.type : variable.fetchInfo.fetchType;
        message.writeBindParamsColumn(out, { type }, row[index]);
        if (isLong) out.writeBytes(Buffer.alloc(2));
      });
    });
    message.processRowData(received);
    cursor.sent++;
  }
  message.statement.moreRowsToFetch = cursor.sent < cursor.rows.length;
}

/** The binds of each execution, after the driver's encoder and back. A temporary LOB is `{ lob }`. */
function bindsOf(message) {
  const variables = message.statement.bindInfoList.map(({ bindVar }) => bindVar);
  return Array.from({ length: message.numExecs }, (_, row) =>
    variables.map(({ type, values }) => {
      if (/LOB/.test(type.name)) return values[row] && { lob: values[row].written };
      const received = transmit((out) => message.writeBindParamsColumn(out, { type }, values[row]));
      if (type === oracledb.DB_TYPE_BOOLEAN) return values[row] ?? null;
      return message.processColumnData.call({ inFetch: true }, received, { type, maxSize: 1 });
    }),
  );
}

const DEFAULTS = [
  [/CURRENT_SCHEMA/, textRows([['APP', '77', 'AL32UTF8']])],
  [/DATABASE_ROLE/, textRows([['PRIMARY']])],
];

export class ScriptedServer {
  /** Every statement: `{ sql, binds, types, autoCommit }`. */
  calls = [];
  /** The rows asked for by each fetch of a streamed read. */
  fetches = [];
  version = '23.4.0.24.5';
  #cursors = 0;
  #script = [...DEFAULTS];

  constructor() {
    vi.spyOn(oracledb, 'getConnection').mockImplementation(async () => this.#connection());
  }

  /** An answer is `{ fields, rows }`, `{ affected, failures }`, `{ out }`, `{ error }` or a function of the call. */
  on(pattern, answer) {
    this.#script.unshift([pattern, answer]);
    return this;
  }

  callsTo(pattern) {
    return this.calls.filter(({ sql }) => pattern.test(sql));
  }

  #connection() {
    const impl = Object.assign(new ThinConnection(), {
      statementCache: new StatementCache(30),
      nscon: { connected: true, disconnect() {}, ntAdapter: { stream: new Socket() } },
      serverVersionString: this.version,
      _partialDbObjectTypes: [],
      _tempLobsToClose: [],
      _protocol: { _processMessage: (message) => this.#process(message) },
    });
    return Object.assign(new oracledb.Connection(), { _impl: impl });
  }

  async #process(message) {
    const { statement, options } = message;
    const kind = message.constructor.name;
    if (kind === 'LobOpMessage') {
      if (message.data) message.sourceLobImpl.written = message.data;
      return;
    }
    if (!statement) return void this.#answer({ sql: kind.replace('Message', '').toUpperCase(), binds: [] });
    message.preProcess();
    if (kind === 'FetchMessage') {
      if (message.resultSet.options.resultSet) this.fetches.push(options.fetchArraySize);
      return sendRows(message, statement.cursor, options.fetchArraySize);
    }
    if (statement.requiresDefine) return;
    const binds = message.parseOnly ? [] : bindsOf(message);
    const types = statement.bindInfoList.map(({ type }) => type?.columnTypeName);
    const answer = this.#answer({ sql: statement.sql, binds, types, autoCommit: options.autoCommit });
    if (statement.isQuery) {
      const { fields = textFields(1), rows = [] } = answer;
      const described = transmit((out) => writeFields(out, fields));
      message.processDescribeInfo(described, message.resultSet);
      statement.cursorId ||= ++this.#cursors;
      statement.cursor = { rows, sent: 0 };
    }
    for (const [name, value] of Object.entries(answer.out ?? {})) {
      statement.bindInfoDict.get(name.toUpperCase())[0].bindVar.values[0] = value;
    }
    const failures = Object.entries(answer.failures ?? {});
    statement.rowCount = answer.affected ?? message.numExecs - failures.length;
    options.batchErrors = failures.map(([row, text]) => Object.assign(new Error(text), { offset: +row }));
    await message.postProcess();
  }

  #answer(call) {
    this.calls.push(call);
    const [, scripted = {}] = this.#script.find(([pattern]) => pattern.test(call.sql)) ?? [];
    const answer = typeof scripted === 'function' ? scripted(call) : scripted;
    if (answer.error) throw oracleError(answer.error);
    return answer;
  }
}

/** An error as the driver hands it on. */
export function oracleError(message) {
  return transformErr(Object.assign(new Error(message), { errorNum: Number(message.slice(4, 9)) }));
}

/** A row of the catalogue for a column: `column('NAME', 'VARCHAR2', { chars: 10, unit: 'B' })`. */
export function column(name, type, details = {}) {
  const {
    precision,
    scale,
    bytes = 22,
    chars = 0,
    unit,
    nullable = 'Y',
    defaultLength,
    virtual = 'NO',
  } = details;
  const { onNull = 'NO', identity } = details;
  const sizes = [precision, scale, bytes, chars, unit];
  const row = [
    name,
    type,
    ...sizes,
    nullable,
    defaultLength,
    virtual,
    onNull,
    identity,
    identity && 'ISEQ$$_1',
  ];
  return row.map((cell) => (cell === undefined ? null : `${cell}`));
}

/** Scripts the catalogue. Each table is `{ name, columns, owner?, type?, constraints?, indexes?, ... }`. */
export function catalogueOf(server, tables) {
  const owned = (table, owner, name) => (table.owner ?? 'APP') === owner && table.name === name;
  const about = (part) => (call) => textRows(tables.find((t) => owned(t, ...call.binds[0]))?.[part] ?? []);
  return server
    .on(/all_objects/, ({ binds: [[owner, folded, name, foldedName]] }) => {
      const spellings = [owner, folded].flatMap((o) => [name, foldedName].map((n) => [o, n]));
      const found = spellings.flatMap((spelling) => tables.filter((table) => owned(table, ...spelling)));
      return textRows(
        found.map((t) => [
          t.owner ?? 'APP',
          t.name,
          t.type ?? 'TABLE',
          t.temporary ?? 'N',
          `${tables.indexOf(t) + 1}`,
          '9',
        ]),
      );
    })
    .on(/all_tab_cols/, about('columns'))
    .on(/all_cons_columns/, about('constraints'))
    .on(/all_indexes/, about('indexes'))
    .on(/all_triggers/, about('triggers'))
    .on(/all_dependencies/, about('sources'));
}
