import type { Result } from '../race';

interface Goal {
  readonly text: string;
  /** Undefined where the figure could not be taken. */
  readonly isMet: boolean | undefined;
}

export const secondsText = (seconds: number): string => `${seconds.toFixed(seconds < 1 ? 3 : 2)} s`;

export function goalsOf({ workload: { maxMb, maxSeconds }, sample, rivals }: Result): Goal[] {
  const goals: Goal[] = [];
  for (const { faster, within, sample: other } of rivals) {
    if (faster) goals.push({ text: `≥ ${faster}× faster`, isMet: other.seconds / sample.seconds >= faster });
    if (within)
      goals.push({ text: `≤ ${within}× the time`, isMet: sample.seconds / other.seconds <= within });
  }
  if (maxSeconds) goals.push({ text: `< ${maxSeconds} s`, isMet: sample.seconds < maxSeconds });
  const { peakMb } = sample;
  if (maxMb) goals.push({ text: `≤ ${maxMb} MB`, isMet: peakMb === undefined ? undefined : peakMb <= maxMb });
  return goals;
}

function comparison(own: number, { entrant, within, sample }: Result['rivals'][number]): string {
  const asSpeed = within === undefined && own < sample.seconds;
  const ratio = asSpeed
    ? `${(sample.seconds / own).toFixed(2)}× faster`
    : `${(own / sample.seconds).toFixed(2)}× the time`;
  return `${entrant.label} ${secondsText(sample.seconds)}: ${ratio}`;
}

function goalText({ text, isMet }: Goal): string {
  if (isMet === undefined) return `${text}: not measured`;
  return `${text}: ${isMet ? 'met' : '**missed**'}`;
}

export function cellsOf(result: Result): string[] {
  const { workload, rows, repeats, sample, rivals } = result;
  return [
    `${workload.title} (\`${workload.name}\`)`,
    rows.toLocaleString('en-US'),
    `${repeats}`,
    secondsText(sample.seconds),
    sample.cpuSeconds === undefined ? '' : `${sample.cpuSeconds.toFixed(2)} s`,
    sample.peakMb === undefined ? '' : `${Math.ceil(sample.peakMb)} MB`,
    rivals.map((rival) => comparison(sample.seconds, rival)).join('; '),
    goalsOf(result).map(goalText).join('; '),
  ];
}

const HEADER = ['Workload', 'Rows', 'Runs', 'Rowline', 'Its CPU', 'Its memory', 'Against', 'Goals'];

/** Markdown, padded so that it also reads on a terminal. */
export function table(results: readonly Result[]): string {
  const body = results.map(cellsOf);
  const widths = HEADER.map((_, at) => Math.max(...[HEADER, ...body].map((cells) => cells[at]?.length ?? 0)));
  return [HEADER, widths.map((width) => '-'.repeat(width)), ...body]
    .map((cells) => `| ${cells.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join(' | ')} |`)
    .join('\n');
}
