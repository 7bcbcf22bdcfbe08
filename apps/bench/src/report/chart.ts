import type { Result } from '../race';
import { secondsText } from './table';

const WIDTH = 760;
const BARS_LEFT = 230;
const LONGEST_BAR = 370;
const BAR_HEIGHT = 18;
const GAP = 16;
const TOP = 48;
const COLOURS = ['#0969da', '#d4762c', '#8c959f'];

/** A bar for each entrant of each workload, on one scale of seconds. */
export function chart(results: readonly Result[]): string {
  const races = results.map(({ workload, sample, rivals }) => ({
    title: workload.title,
    bars: [{ entrant: workload.subject, sample }, ...rivals],
  }));
  const slowest = Math.max(...races.flatMap(({ bars }) => bars.map(({ sample }) => sample.seconds)));
  const heading = `Seconds to move ${results[0]?.rows.toLocaleString('en-US')} rows (shorter is better)`;
  const shapes: string[] = [];
  let y = TOP;
  for (const { title, bars } of races) {
    const middle = y + (bars.length * BAR_HEIGHT) / 2 + 3;
    shapes.push(`<text x="${BARS_LEFT - 12}" y="${middle}" text-anchor="end">${title}</text>`);
    for (const [index, { entrant, sample }] of bars.entries()) {
      const length = Math.round((sample.seconds / slowest) * LONGEST_BAR);
      const weight = index === 0 ? 'bold' : 'normal';
      shapes.push(
        `<rect x="${BARS_LEFT}" y="${y}" width="${length}" height="${BAR_HEIGHT - 3}" fill="${COLOURS[index]}"/>`,
        `<text x="${BARS_LEFT + length + 6}" y="${y + 12}" font-weight="${weight}">${secondsText(sample.seconds)}, ${entrant.label}</text>`,
      );
      y += BAR_HEIGHT;
    }
    y += GAP;
  }
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${y}" viewBox="0 0 ${WIDTH} ${y}" font-family="sans-serif" font-size="13" fill="#1f2328">
<title>${heading}</title>
<rect width="${WIDTH}" height="${y}" fill="#fff"/>
<text x="${WIDTH / 2}" y="26" text-anchor="middle" font-size="15" font-weight="bold">${heading}</text>
${shapes.join('\n')}
</svg>
`;
}
