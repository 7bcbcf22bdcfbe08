import type { Batch, NodeContext, Source, SourcePart } from '@rowline/core';
import { fingerprint } from '@rowline/core/internal';
import { openDatabase } from '@rowline/sql';
import type { SourceSettings } from '../options';
import { Concealer } from './conceal';
import { fillQuery, type QueryValues } from './fill';

/** The calls of a source that run its query. */
export type QueryCalls = Pick<Source, 'plan' | 'check' | 'positionAfter'>;

/** The settings with the values written into their query. It connects to nothing. */
async function filledSettings(settings: SourceSettings, values: QueryValues): Promise<SourceSettings> {
  const { dialect } = await openDatabase(settings);
  return { ...settings, query: fillQuery(settings.query, values, dialect.syntax) };
}

/** Makes those calls with the values in the query, and keeps the values out of all that comes back but rows. */
export function withValues(
  settings: SourceSettings,
  values: QueryValues,
  callsOf: (settings: SourceSettings) => QueryCalls,
): QueryCalls {
  const concealer = new Concealer([values.named, values.bound]);
  const rethrow = (error: unknown): never => {
    throw concealer.error(error);
  };
  const concealed = (context: NodeContext): NodeContext => ({ ...context, log: concealer.log(context.log) });
  const call = async <Result>(task: (calls: QueryCalls) => Promise<Result>): Promise<Result> =>
    task(callsOf(await filledSettings(settings, values))).catch(rethrow);
  const concealedPart = (part: SourcePart): SourcePart => ({
    ...part,
    async *read(context, request): AsyncGenerator<Batch> {
      try {
        yield* part.read(concealed(context), request);
      } catch (error) {
        rethrow(error);
      }
    },
  });

  return {
    async plan(context, request) {
      const plan = await call((calls) => calls.plan(concealed(context), request));
      const { query = '', ...identity } = plan.identity;
      return {
        ...plan,
        identity: { ...identity, 'query with its parameters': fingerprint(query) },
        parts: plan.parts.map(concealedPart),
      };
    },
    async check(context) {
      const { problems = [], columns } =
        (await call(async (calls) => calls.check?.(concealed(context)))) ?? {};
      return {
        columns,
        problems: problems.map((problem) => ({ ...problem, message: concealer.text(problem.message) })),
      };
    },
    positionAfter:
      callsOf(settings).positionAfter &&
      ((context, text) =>
        call((calls) => (calls as Required<QueryCalls>).positionAfter(concealed(context), text))),
  };
}
