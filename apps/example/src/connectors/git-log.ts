import { execFile } from 'node:child_process';
import { resolve } from 'node:path';
import { promisify } from 'node:util';
import { type ConnectorContext, defineSource, type ReadContext } from '@rowline/core';
import { z } from 'zod';

const options = z.object({
  repository: z.string().describe('The folder of a Git repository.'),
  branch: z.string().default('HEAD'),
  follow: z.boolean().default(false).describe('Keep running, and read new commits as they are made.'),
});
type Options = z.output<typeof options>;

/** Runs Git in the repository, and gives its output. */
async function git({ options, baseDir, signal }: ConnectorContext<Options>, args: string[]): Promise<string> {
  const folder = resolve(baseDir, options.repository);
  const { stdout } = await promisify(execFile)('git', ['-C', folder, ...args], {
    signal,
    maxBuffer: Infinity,
  });
  return stdout.trimEnd();
}

/** The hash of the branch's newest commit. */
function newestCommit(context: ConnectorContext<Options>): Promise<string> {
  return git(context, ['rev-parse', '--verify', '--end-of-options', `${context.options.branch}^{commit}`]);
}

export default defineSource({
  name: 'git-log',
  options,
  streaming: ({ follow }) => follow,
  identity: ({ repository, branch }) => ({ repository, branch }),

  async check(context) {
    await newestCommit(context);
  },

  async *read(context: ReadContext<Options, string>) {
    const { position, batchSize } = context;
    const newest = await newestCommit(context);
    if (newest === position) return;
    if (position && (await git(context, ['merge-base', '--end-of-options', position, newest])) !== position) {
      throw new Error(`the branch no longer holds the commit ${position}: its history was rewritten`);
    }
    const range = position ? `${position}..${newest}` : newest;
    const hashes = (await git(context, ['rev-list', '--reverse', range])).split('\n');
    for (let start = 0; start < hashes.length; start += batchSize) {
      const page = hashes.slice(start, start + batchSize);
      const lines = await git(context, [
        'rev-list',
        '--no-walk=unsorted',
        '--no-commit-header',
        '--format=%H%x00%at%x00%an%x00%s',
        ...page,
      ]);
      const records = lines.split('\n').map((line) => {
        const [hash, seconds, author, subject] = line.split('\0');
        return { hash, time: new Date(Number(seconds) * 1000), author, subject };
      });
      // With merges, only the newest commit says which others were read, so all the pages are one transaction.
      yield { records, continues: true };
    }
    yield { position: newest };
  },
});
