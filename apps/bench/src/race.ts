import type { Lab } from './lab';
import type { Sample } from './measure';
import { withProfile } from './profile';
import type { Rival, Workload } from './workload';

export interface RaceOptions {
  readonly rows: number;
  readonly repeats: number;
  readonly peers: boolean;
  readonly profile?: boolean;
}

export interface Result {
  readonly workload: Workload;
  readonly rows: number;
  readonly repeats: number;
  readonly sample: Sample;
  readonly rivals: readonly (Rival & { readonly sample: Sample })[];
}

export const rivalsOf = ({ rivals = [] }: Workload, peers: boolean): Rival[] =>
  rivals.filter(({ entrant }) => peers || !entrant.isPeer);

/** Runs the entrants in turn, round after round, so that a slow spell of the machine meets them all. */
export async function race(lab: Lab, workload: Workload, options: RaceOptions): Promise<Result> {
  const { repeats } = options;
  const rows = workload.rows?.(options.rows) ?? options.rows;
  const own: Sample[] = [];
  const rivals = rivalsOf(workload, options.peers).map((rival) => ({ ...rival, samples: [] as Sample[] }));
  for (let round = 0; round < repeats; round++) {
    const run = (): Promise<Sample> => workload.subject.run(lab, rows);
    own.push(await (options.profile && round === 0 ? withProfile(lab, workload.name, run) : run()));
    for (const rival of rivals) {
      const { label } = rival.entrant;
      const sample = await rival.entrant.run(lab, rival.rows?.(rows) ?? rows).catch((error: Error) => {
        throw new Error(`${label}: ${error.message}`);
      });
      rival.samples.push(sample);
    }
  }
  const summarised = rivals.map(({ samples, ...rival }) => ({ ...rival, sample: summarise(samples) }));
  return { workload, rows, repeats, sample: summarise(own), rivals: summarised };
}

/** The median times, and the highest memory. */
export function summarise(samples: readonly Sample[]): Sample {
  const sorted = (field: keyof Sample): number[] =>
    samples.flatMap((sample) => sample[field] ?? []).sort((left, right) => left - right);
  const median = (values: number[]): number | undefined => {
    const middle = (values.length - 1) / 2;
    const [low, high] = [values[Math.floor(middle)], values[Math.ceil(middle)]];
    return low === undefined || high === undefined ? undefined : (low + high) / 2;
  };
  return {
    seconds: median(sorted('seconds')) ?? Number.NaN,
    cpuSeconds: median(sorted('cpuSeconds')),
    peakMb: sorted('peakMb').at(-1),
  };
}
