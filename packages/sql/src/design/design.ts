import { quoted } from '@rowline/core';
import type { DatabaseSchema, Ddl, Kinship } from '../dialect';
import { displayName } from '../table';
import { columnLabel } from './columns';
import { Counters } from './counters';
import { designForeignKeys } from './foreign-keys';
import { ItemNames, withPartitions } from './item-names';
import { sharedKeyTypes } from './key-types';
import { Requirements } from './requirements';
import { designTable, type Workspace } from './table';
import type { Design, DesignContext, DesignRequest, LeftOut, Step, TableDesign } from './types';

export function kinshipOf(source: Pick<DatabaseSchema, 'product' | 'family'>, ddl: Ddl): Kinship {
  if (source.product === ddl.product) return 'product';
  return source.family === ddl.family ? 'family' : 'none';
}

/** Works out the DDL that gives the target these tables of the source. It changes nothing. */
export async function designTables(request: DesignRequest): Promise<Design> {
  const { source, target, ddl, place } = request;
  const kinship = kinshipOf(source, ddl);
  const requirements = await Requirements.inspect(kinship === 'product' ? source.objects : [], request.probe);
  const leftOut: LeftOut[] = [];
  const notes: string[] = [];
  const problems: string[] = [];
  const context: DesignContext = {
    ...request,
    kinship,
    provide: (needs) => requirements.provide(needs),
    lacking: (needs) => requirements.lacking(needs),
    leaveOut: (item) => leftOut.push(item),
    note: (sentence) => notes.push(sentence),
    refuse: (sentence) => problems.push(sentence),
  };
  const workspace: Workspace = {
    context,
    names: new ItemNames(context),
    counters: new Counters(context),
    keyTypes: sharedKeyTypes(source.tables),
    existing: new Map(target.tables.flatMap(withPartitions).map((table) => [displayName(table), table])),
  };
  const tables = request.tables.map((table) => designTable(workspace, table));
  noteCaseRules(context, tables);
  const foreignKeys = designForeignKeys(workspace);
  const links = inheritanceSteps(workspace);
  if (request.isWhole) requirements.provideTheRest();
  const sequences = workspace.counters.steps(requirements.wanted);
  const pieces = request.tables.flatMap((table) => (kinship === 'product' ? withPartitions(table) : [table]));
  const schemas = new Set([...pieces.map(place), ...workspace.counters.used].map(({ schema }) => schema));
  const schemaSteps = [...schemas]
    .map((name) => ({ label: `schema ${quoted(name)}`, statements: ddl.createSchema(name) }))
    .filter(({ statements }) => statements.length > 0);
  return {
    prerequisites: [...schemaSteps, ...sequences, ...requirements.steps],
    tables,
    foreignKeys,
    links,
    leftOut: [...leftOut, ...requirements.leftOut],
    notes,
    problems,
  };
}

function noteCaseRules({ note }: DesignContext, tables: readonly TableDesign[]): void {
  const labels = tables
    .filter(({ create }) => create.length > 0)
    .flatMap(({ source, columns }) =>
      columns.filter(({ heedsCase }) => heedsCase).map((column) => columnLabel(source, column.source)),
    );
  const [first] = labels;
  const which = labels.length > 1 ? `${labels.length} columns, such as ${first},` : first;
  if (first)
    note(`text in ${which} compares without regard to case in the source, and with it in the target`);
}

function inheritanceSteps({ context, existing }: Workspace): Step[] {
  const { tables, place, ddl } = context;
  const copied = new Set(context.source.tables.map(displayName));
  return tables.flatMap((table) =>
    (table.parents ?? []).flatMap((parent): Step[] => {
      const name = `of ${displayName(table)} from ${displayName(parent)}`;
      const statement = copied.has(displayName(parent))
        ? ddl.inherit?.(place(table), place(parent))
        : undefined;
      if (!statement)
        context.leaveOut({ kind: 'inheritance', name, reason: 'each table has only its own rows' });
      const parentsNow = existing.get(displayName(place(table)))?.parents ?? [];
      const isDone = parentsNow.some((other) => displayName(other) === displayName(place(parent)));
      return statement && !isDone ? [{ label: `inheritance ${name}`, statements: [statement] }] : [];
    }),
  );
}
