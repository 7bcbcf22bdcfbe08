import { displayName } from '@rowline/sql';
import { foreignKeysOf } from '../steps/foreign-keys';
import type { TableWork, Work } from './plan-types';

const VERBS = { load: 'load', replace: 'replace the rows of', keep: 'bring up to date' } as const;

/** The plan as SQL, for a person to read, or to edit and run. */
export function scriptOf(work: Work): string[] {
  const { ddl, design, tables, suspensions } = work;
  const dropped = new Set(suspensions.map(({ label }) => label));
  const section = (heading: string, statements: readonly string[]): string[] =>
    statements.length === 0 ? [] : [`-- ${heading}`, ...statements.map((statement) => `${statement};`), ''];
  const keys = foreignKeysOf(work).filter(({ add, label }) => add || dropped.has(label));
  return [
    ...section('Settings', ddl.preamble),
    ...section(
      'Schemas, types and sequences',
      design.prerequisites.flatMap(({ statements }) => statements),
    ),
    ...section(
      'Tables',
      design.tables.flatMap(({ create }) => create),
    ),
    ...section(
      'Set aside for the load',
      suspensions.flatMap(({ statements }) => statements),
    ),
    '-- Rows',
    ...tables.map(loadComment),
    '',
    ...section('Keys, indexes and checks', [
      ...design.tables.flatMap(({ afterLoad }) => afterLoad).flatMap(({ statements }) => statements),
      ...design.links.flatMap(({ statements }) => statements),
    ]),
    ...section(
      'Foreign keys',
      keys.flatMap(({ add, validate }) => [add ?? [], validate ?? []].flat()),
    ),
    ...section(
      'Put back',
      tables.flatMap(({ state }) => state.setAside?.guards ?? []).flatMap(({ restore }) => restore),
    ),
  ];
}

/** A display name is JSON, so it has no line break to end the comment. */
function loadComment({ action, source, target }: TableWork): string {
  return `-- ${VERBS[action]} ${displayName(target)} from ${displayName(source)}, about ${source.estimatedRows} rows`;
}
