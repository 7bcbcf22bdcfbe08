import { once } from 'node:events';
import { createServer } from 'node:net';
import { Duplex } from 'node:stream';
import { TLSSocket } from 'node:tls';
import { onTestFinished } from 'vitest';
import { COLLATION, done, parseRows, result, sized } from './tds';

const PACKET = { batch: 1, rpc: 3, reply: 4, bulk: 7, login: 16, prelogin: 18 };
const ENCRYPTION = { on: 1, unsupported: 2 };

function packets(type, data, isLast = true) {
  const parts = [];
  for (let at = 0; at < data.length; at += 4088) {
    const body = data.subarray(at, at + 4088);
    const size = body.length + 8;
    const status = isLast && at + 4088 >= data.length ? 1 : 0;
    parts.push(Buffer.from([type, status, size >> 8, size & 0xff, 0, 0, 0, 0]), body);
  }
  return Buffer.concat(parts);
}

/** A listener for bytes that calls `handle` with each whole message. */
function messages(handle) {
  let pending = Buffer.alloc(0);
  let parts = [];
  return (bytes) => {
    pending = Buffer.concat([pending, bytes]);
    while (pending.length >= 8 && pending.length >= pending.readUInt16BE(2)) {
      const packet = pending.subarray(0, pending.readUInt16BE(2));
      pending = pending.subarray(packet.length);
      parts.push(packet.subarray(8));
      if (!(packet[1] & 1)) continue;
      const message = Buffer.concat(parts);
      parts = [];
      handle(packet[0], message);
    }
  };
}

/** The statement and the values of a call to sp_executesql, whose parameters are all nvarchar. */
function readCall(data) {
  const values = [];
  for (let at = 6; at < data.length; ) {
    at += 1 + data[at] * 2 + 2;
    const isMax = data.readUInt16LE(at) === 0xffff;
    at += isMax ? 15 : 7;
    const length = isMax ? data.readUInt32LE(at) : data.readInt16LE(at);
    at += isMax ? 4 : 2;
    values.push(length < 0 ? null : data.toString('utf16le', at, at + length));
    at += Math.max(length, 0) + (isMax ? 4 : 0);
  }
  return [values[0], values.slice(2)];
}

const LOGGED_IN = Buffer.concat([
  sized(0xe3, [7, 5], COLLATION, [0]),
  sized(0xad, [1, 0x74, 0, 0, 4, 0, 16, 0, 0, 0]),
  done(),
]);

/** The answer to the first query of a session. */
function greeting(version) {
  const texts = ['51', 'scripted', 'shop', 'server', version];
  const time = Object.assign(new Date('2000-01-01T00:00:00.123Z'), { nanosecondDelta: 0.000456 });
  const columns = texts.map((_, index) => [`c${index}`, 'NVarChar', { length: 4000 }]);
  return result([...columns, ['time', 'DateTime2', { scale: 7 }]], [[...texts, time]]);
}

/**
 * Speaks enough TDS for the real driver to log in. It runs no SQL: `answer(sql, parameters, peer)` gives each
 * reply, or `false` if it has used `peer` itself. `tls` is `{ key, cert, strict? }`.
 */
export async function startScriptedServer({
  answer = () => undefined,
  login = () => undefined,
  tls,
  version = '16.0.1000.6',
} = {}) {
  const seen = { statements: [], loads: [], logins: [] };
  const sockets = new Set();

  function serve(socket, stream, isEncrypted) {
    const peer = { socket, send: (data, isLast) => stream.write(packets(PACKET.reply, data, isLast)) };
    const onData = messages(async (type, data) => {
      if (type === PACKET.prelogin) {
        // The options are a list of five bytes each, and the second points at the client's wish.
        const starts = tls && !isEncrypted && data[data.readUInt16BE(6)] === ENCRYPTION.on;
        peer.send(Buffer.from([1, 0, 6, 0, 1, 0xff, starts ? ENCRYPTION.on : ENCRYPTION.unsupported]));
        if (starts) serve(socket, upgrade(socket.off('data', onData)), true);
      } else if (type === PACKET.login) {
        seen.logins.push({ isEncrypted });
        peer.send(login() ?? LOGGED_IN);
      } else if (type === PACKET.bulk) {
        const { rows } = await parseRows([data]);
        seen.loads.push(rows);
        peer.send(done(rows.length));
      } else {
        const body = data.subarray(data.readUInt32LE(0));
        const [sql, parameters] = type === PACKET.rpc ? readCall(body) : [body.toString('utf16le'), []];
        if (sql.startsWith('set ansi_nulls')) return peer.send(done());
        seen.statements.push(sql);
        const reply = answer(sql, parameters, peer);
        if (reply !== false) peer.send(reply ?? (sql.includes('@@VERSION') ? greeting(version) : done(1)));
      }
    });
    stream.on('data', onData).on('error', () => {});
  }

  /** Before TDS 8, the handshake travels within PRELOGIN packets. */
  function upgrade(socket) {
    let isSecure = false;
    const inner = new Duplex({
      read() {},
      write(bytes, _, next) {
        socket.write(isSecure ? bytes : packets(PACKET.prelogin, bytes));
        next();
      },
    });
    const handshake = messages((_, data) => inner.push(data));
    socket.on('data', (bytes) => {
      // 23 is the record type of application data.
      isSecure ||= bytes[0] === 23;
      if (isSecure) inner.push(bytes);
      else handshake(bytes);
    });
    return new TLSSocket(inner, { isServer: true, ...tls });
  }

  const server = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket.on('error', () => {}));
    serve(
      socket,
      tls?.strict ? new TLSSocket(socket, { isServer: true, ...tls }) : socket,
      tls?.strict ?? false,
    );
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  const { port } = server.address();
  const base = `jdbc:sqlserver://127.0.0.1:${port};databaseName=shop;user=app;password=Secret_1`;
  return { ...seen, port, base, jdbcUrl: `${base};encrypt=false` };
}
