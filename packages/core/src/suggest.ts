/** The candidate that is the fewest edits from `name`, ignoring case. */
export function nearest(name: string, candidates: readonly string[]): string | undefined {
  const distances = candidates.map((candidate) => distance(name, candidate));
  return candidates[distances.indexOf(Math.min(...distances))];
}

/** ` (did you mean "x"?)` if a candidate is near enough to be a slip, else nothing. */
export function didYouMean(name: string, candidates: readonly string[]): string {
  const best = nearest(name, candidates);
  if (best === undefined || distance(name, best) > Math.max(2, best.length / 2)) return '';
  return ` (did you mean ${JSON.stringify(best)}?)`;
}

function distance(first: string, second: string): number {
  // No identifier is longer, and the cut bounds the cost of a huge field name.
  const from = first.slice(0, 128).toLowerCase();
  const to = second.slice(0, 128).toLowerCase();
  const costs = Array.from({ length: to.length + 1 }, (_, index) => index);
  for (let i = 0; i < from.length; i++) {
    let diagonal = i;
    let left = i + 1;
    for (let j = 0; j < to.length; j++) {
      const above = costs[j + 1] as number;
      left = Math.min(left + 1, above + 1, diagonal + (from[i] === to[j] ? 0 : 1));
      costs[j + 1] = left;
      diagonal = above;
    }
  }
  return costs[to.length] as number;
}
