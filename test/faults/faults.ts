import { setTimeout as sleep } from 'node:timers/promises';
import { expect, vi } from 'vitest';

/** Each fault is dealt to a job that is moving rows. `weight` is its share of a long run, in percent. */
export const FAULTS = [
  { name: 'kill -9', weight: 22, deal: ({ job }) => job.replace('SIGKILL') },
  {
    name: 'kill -9 while starting',
    weight: 5,
    async deal({ job, below }) {
      await job.replace('SIGKILL');
      await sleep(100 + below(400));
      await job.replace('SIGKILL');
    },
  },
  {
    name: 'kill -9 just after COMMIT',
    weight: 10,
    async deal({ job, toTarget }) {
      await toTarget.cutAfterCommit();
      await job.replace('SIGKILL');
    },
  },
  {
    name: 'SIGTERM',
    weight: 4,
    async deal({ job }) {
      const { code, stderr } = await job.replace('SIGTERM');
      expect(code, stderr).toBe(0);
    },
  },
  { name: 'cut from the source', weight: 10, deal: ({ toSource }) => toSource.cut() },
  { name: 'cut from the replica', weight: 5, deal: ({ toReplica }) => toReplica.cut() },
  { name: 'cut from the target', weight: 16, deal: ({ toTarget }) => toTarget.cut() },
  { name: 'cut just after COMMIT', weight: 18, deal: ({ toTarget }) => toTarget.cutAfterCommit() },
  {
    name: 'silence, then kill -9',
    weight: 4,
    // What the dead job had sent reaches the server while its successor is starting.
    async deal({ job, toTarget, below }) {
      toTarget.silence();
      await sleep(50 + below(100));
      await job.replace('SIGKILL');
      await sleep(below(500));
      toTarget.resume();
    },
  },
  {
    name: 'second copy',
    weight: 1,
    async deal({ job }) {
      const copies = [job.current, job.spawn()];
      const standsBy = ({ stderr }) => stderr.includes('waits as a standby');
      await vi.waitUntil(() => copies.some(standsBy), { timeout: 60_000, interval: 20 });
      await sleep(300);
      expect((await copies[1].stop('SIGKILL')).errors).toEqual([]);
      await job.replace('SIGKILL');
    },
  },
  { name: 'server restart', weight: 2, ownServer: true, deal: ({ server }) => server.restart() },
  { name: 'replica restart', weight: 1, ownServer: true, deal: ({ replica }) => replica.restart() },
  {
    name: 'server crash',
    weight: 2,
    ownServer: true,
    async deal({ server }) {
      await server.crash();
      await server.restart();
    },
  },
];

/** One of each kind first, so that a short run has them all, then by weight. */
export function schedule(kinds, count, below) {
  const deck = kinds.flatMap((kind) => Array(kind.weight).fill(kind));
  return Array.from({ length: count }, (_, index) => kinds[index] ?? deck[below(deck.length)]);
}
