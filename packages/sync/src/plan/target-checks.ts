import { quoted } from '@rowline/core';
import { type Ddl, displayName } from '@rowline/sql';
import type { Design } from '@rowline/sql/design';
import type { Survey } from './placement';
import type { TableWork } from './plan-types';

/** Finds what the target would refuse as soon as the run began to make tables. */
export async function checkTarget(
  survey: Survey,
  ddl: Ddl,
  design: Design,
  tables: readonly TableWork[],
): Promise<void> {
  const { to, settings, refuse } = survey;
  const made = tables.filter(({ existing }) => !existing);
  for (const schema of new Set(made.map(({ target }) => target.schema))) {
    const mayCreate = await to.use((session) => session.run(async (own) => ddl.mayCreateIn?.(own, schema)));
    if (mayCreate === false) refuse(`the role may not make tables in ${quoted(schema)} of the target`);
  }

  const prerequisites = design.prerequisites.flatMap(({ statements }) => statements).join();
  for (const type of new Set([...Object.values(settings.types), ...Object.values(settings.columnTypes)])) {
    if (prerequisites.includes(type)) continue;
    const isKnown = await to.use((session) => session.run(async (own) => ddl.knowsType?.(own, type)));
    if (isKnown === false) refuse(`the target has no type ${quoted(type)}`);
  }

  for (const { source, design: own } of ddl.ignoresColumnCase ? made : []) {
    const names = new Set<string>();
    for (const { name } of own?.columns ?? []) {
      if (names.has(name.toLowerCase())) {
        refuse(
          `${displayName(source)} has two columns named ${quoted(name)} but for case, which the target ignores`,
        );
      }
      names.add(name.toLowerCase());
    }
  }
}
