import { randomUUID } from 'node:crypto';
import { cdcSource } from '@rowline/cdcsource';
import { jdbcSink } from '@rowline/jdbcsink';
import { resetState, runJob, startJob } from '@rowline/runner';
import { canStartServers, createTestDatabase, hasServer, startLoggingServer } from '@rowline/testkit/servers';
import { afterAll, beforeAll, describe, expect, onTestFinished, vi } from 'vitest';

export const login = ({ jdbcUrl, credentials }) => ({ jdbcUrl, credentials });

/** Runs the suite with one private server of this kind, whose log can be followed. */
export function onLoggingServer(kind, suite, settings = {}) {
  describe.skipIf(!canStartServers() || !hasServer(kind))(`the log of ${kind}`, () => {
    const home = { server: undefined };
    beforeAll(async () => {
      home.server = await startLoggingServer(kind, { settings });
    }, 300_000);
    afterAll(() => home.server?.stop());
    suite(home);
  });
}

/** Runs statements one by one, as MySQL needs. */
export async function run(session, statements) {
  for (const sql of statements.split(/;\s*\n/)) if (sql.trim()) await session.query(sql);
}

/** A source with these tables, an empty target, and a job between them. */
export async function pair(
  { server },
  schema,
  { to = server.kind, targetSchema = '', source: own = {}, sink = {} } = {},
) {
  const [source, target] = await Promise.all([createTestDatabase(server), createTestDatabase(to)]);
  await Promise.all([run(source, schema), run(target, targetSchema)]);
  const logged = [];
  const note = (_fields, message) => logged.push(message);
  const options = { jobId: randomUUID(), log: { debug() {}, info: note, warn: note, error: note } };
  const timing = { firstRetryMs: 10, longestRetryMs: 100, standbyMs: 500 };
  const graph = (more = {}, moreForSink = {}) => [
    { id: 'log', node: cdcSource({ ...login(source), ...own, ...more }), outputs: ['copy'] },
    {
      id: 'copy',
      node: jdbcSink({ ...login(target), createTable: true, addColumns: true, ...sink, ...moreForSink }),
      outputs: [],
    },
  ];
  onTestFinished(async () => {
    await resetState(graph(), options).catch(() => {});
    await Promise.allSettled([source.drop(), target.drop()]);
  });

  /** Resolves to the flow's report, or rejects with its error. */
  async function catchUp(more, moreForSink) {
    const [flow] = (await runJob(graph(more, moreForSink), { ...options, timing, once: true })).flows;
    if (flow.error) throw flow.error;
    return flow;
  }

  function follow(more = {}, jobOptions = {}) {
    const stopper = new AbortController();
    const job = startJob(graph(more), { ...options, timing, signal: stopper.signal, ...jobOptions });
    const stop = async () => {
      stopper.abort();
      return (await job.result).flows[0];
    };
    onTestFinished(stop);
    return { job, stop };
  }

  const both = (query) =>
    Promise.all([source, target].map(async (db) => (await db.rows(query)).map(String).sort()));

  /** Expects the same rows on both sides, of each table or query. */
  async function expectEqual(...queries) {
    for (const query of queries) {
      const [expected, found] = await both(/^SELECT/.test(query) ? query : `SELECT * FROM ${query}`);
      expect(found, query).toEqual(expected);
    }
  }

  const untilEqual = (...queries) =>
    vi.waitFor(() => expectEqual(...queries), { timeout: 45_000, interval: 50 });
  const write = (statements) => run(source, statements);
  const loads = (table) =>
    logged.filter((line) => line.startsWith('read the') && line.endsWith(`"${table}"`)).length;
  return { source, target, logged, options, graph, catchUp, follow, expectEqual, untilEqual, write, loads };
}
