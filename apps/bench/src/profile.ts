import { mkdtemp, readdir, readFile } from 'node:fs/promises';
import type { Profiler } from 'node:inspector';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import type { Lab } from './lab';

const FUNCTIONS_SHOWN = 25;

/** Profiles the processes of Rowline that `run` starts, and prints where their time went. */
export async function withProfile<T>(lab: Lab, name: string, run: () => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), `rowline-profile-${name}-`));
  lab.profileFolder = folder;
  const result = await run().finally(() => {
    lab.profileFolder = undefined;
  });
  for (const file of await readdir(folder)) {
    const path = join(folder, file);
    console.error(`\n${path}\n${topFunctions(JSON.parse(await readFile(path, 'utf8')))}\n`);
  }
  return result;
}

function topFunctions({
  nodes,
  samples = [],
  timeDeltas = [],
  startTime,
  endTime,
}: Profiler.Profile): string {
  const places = new Map(
    nodes.map(({ id, callFrame: { functionName, url, lineNumber, columnNumber } }) => {
      const place = url && `  ${basename(url)}:${lineNumber + 1}:${columnNumber + 1}`;
      return [id, `${functionName || '(anonymous)'}${place}`];
    }),
  );
  const selfMicros = new Map<string | undefined, number>();
  for (const [index, id] of samples.entries()) {
    const place = places.get(id);
    selfMicros.set(place, (selfMicros.get(place) ?? 0) + (timeDeltas[index] ?? 0));
  }
  return [...selfMicros]
    .sort(([, left], [, right]) => right - left)
    .slice(0, FUNCTIONS_SHOWN)
    .map(([place, micros]) => {
      const share = ((100 * micros) / (endTime - startTime)).toFixed(1);
      return `${(micros / 1000).toFixed(0).padStart(7)} ms ${share.padStart(5)}%  ${place}`;
    })
    .join('\n');
}
