import type { Column } from './column';

/** What a source's catalogue says of some rows. All but the names is for a SQL sink to understand. */
interface Origins {
  /** By their names in the rows. */
  readonly columns: ReadonlyMap<string, unknown>;
  readonly key?: readonly string[];
}

type OriginReader = () => Promise<Origins | undefined>;

/** Registered, so that it is the same in the ESM and CommonJS builds. */
const ORIGINS = Symbol.for('rowline.columnOrigins');

/**
 * Leaves with some rows' columns the way to ask their source about them, for a sink that makes a table. It stays with
 * this very array, so rows that a transform has rewritten lose it, as they may no longer fit the source's definition.
 */
export function noteOrigins(columns: readonly Column[], read: OriginReader): void {
  if (!Object.hasOwn(columns, ORIGINS)) Object.defineProperty(columns, ORIGINS, { value: read });
}

export function originReaderOf(columns: readonly Column[]): OriginReader | undefined {
  return Reflect.get(columns, ORIGINS);
}

/** For a transform that changes no value. `nameOf` gives `undefined` for a column that it leaves out. */
export function carryOrigins(
  input: readonly Column[],
  output: readonly Column[],
  nameOf: (name: string) => string | undefined,
): void {
  const read = originReaderOf(input);
  if (!read) return;
  noteOrigins(output, async () => {
    const origins = await read();
    if (!origins) return undefined;
    const columns = new Map<string, unknown>();
    for (const [name, origin] of origins.columns) {
      const renamed = nameOf(name);
      if (renamed !== undefined) columns.set(renamed, origin);
    }
    const key = origins.key?.flatMap((name) => nameOf(name) ?? []);
    return { ...origins, columns, key: key?.length === origins.key?.length ? key : undefined };
  });
}
