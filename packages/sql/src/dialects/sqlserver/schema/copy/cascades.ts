/** SQL Server refuses a foreign key whose actions could reach a table twice from one statement (error 1785). */
export class Cascades {
  readonly #children = new Map<string, string[]>();
  readonly #parents = new Map<string, string[]>();

  /** Notes that actions pass from one table to another, and is false if they may not. */
  add(parent: string, child: string): boolean {
    const reached = reach(this.#children, reach(this.#parents, [parent]));
    if ([...reach(this.#children, [child])].some((table) => reached.has(table))) return false;
    this.#children.set(parent, [...(this.#children.get(parent) ?? []), child]);
    this.#parents.set(child, [...(this.#parents.get(child) ?? []), parent]);
    return true;
  }
}

/** The given tables, and all that the links lead to from them. */
function reach(links: ReadonlyMap<string, readonly string[]>, starts: Iterable<string>): Set<string> {
  const found = new Set(starts);
  for (const table of found) {
    for (const next of links.get(table) ?? []) found.add(next);
  }
  return found;
}
