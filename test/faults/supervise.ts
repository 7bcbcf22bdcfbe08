import { expect } from 'vitest';

/** Keeps a job running as a supervisor would, each time on an empty disk. */
export function supervise(spawn) {
  const job = {
    spawn,
    current: spawn(),
    expectAlive: () => expect(job.current.code, job.current.stderr).toBeNull(),
    async replace(signal) {
      job.expectAlive();
      const ended = await job.current.stop(signal);
      job.current = spawn();
      return ended;
    },
  };
  return job;
}
