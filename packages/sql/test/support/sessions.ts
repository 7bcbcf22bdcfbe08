import { once } from 'node:events';
import { connect as connectSocket, createServer } from 'node:net';
import { warningsOnly } from '@rowline/core';
import { openDatabase } from '@rowline/sql';
import { onTestFinished } from 'vitest';

const context = { log: warningsOnly, signal: new AbortController().signal };

/** A session that is closed when the test ends. */
export async function connect(options, signal = context.signal) {
  const session = await (await openDatabase(options)).connect({ ...context, signal });
  onTestFinished(() => session.close());
  return session;
}

export async function readAll(session, sql, options = {}) {
  const rows = [];
  for await (const set of session.read(sql, { batchRows: 100, fetchSize: 100, ...options }))
    rows.push(...set.rows());
  return rows;
}

/** Passes each new connection to the next server in turn. `edit` may change what a server sends, in place. */
export async function startBalancer(
  servers,
  edit = (_chunk, _isFirst) => {},
  at = { host: '127.0.0.1', port: 0 },
) {
  let turn = 0;
  const sockets = new Set();
  const balancer = createServer((client) => {
    const { host, port } = servers[turn++ % servers.length];
    const server = connectSocket({ host, port });
    let isFirst = true;
    server.on('data', (chunk) => {
      edit(chunk, isFirst);
      isFirst = false;
    });
    for (const [from, to] of [
      [client, server],
      [server, client],
    ]) {
      sockets.add(from.on('error', () => {}).on('close', () => to.end()));
      from.pipe(to);
    }
  });
  await once(balancer.listen(at), 'listening');
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    balancer.close();
  });
  return { host: at.host, port: balancer.address().port };
}
