import { type Batch, isRowlineError, type NodeContext, type Source, type SourcePart } from '@rowline/core';
import { fingerprint } from '@rowline/core/internal';
import { openDatabase } from '@rowline/sql';
import type { SourceSettings } from '../options';
import { Concealer, stringsIn } from './conceal';
import { fillQuery, type QueryValues } from './fill';

/** The calls of a source that run its query. */
export type QueryCalls = Pick<Source, 'plan' | 'check' | 'positionAfter'>;

/**
 * Makes those calls with any values in the query, and keeps the values out of all that comes back but rows. The
 * query's own strings are kept out of what the server says.
 */
export function withValues(
  settings: SourceSettings,
  values: QueryValues | undefined,
  callsOf: (settings: SourceSettings) => QueryCalls,
): QueryCalls {
  const concealer = new Concealer([values?.named, values?.bound]);
  let ownStrings = new Concealer([]);
  const filledSettings = async (): Promise<SourceSettings> => {
    const { syntax } = (await openDatabase(settings)).dialect;
    ownStrings = new Concealer(stringsIn(settings.query, syntax.lexicon));
    return values ? { ...settings, query: fillQuery(settings.query, values, syntax) } : settings;
  };
  const rethrow = (error: unknown): never => {
    const isFromServer = isRowlineError(error) && error.code === 'DATABASE_ERROR';
    throw concealer.error(isFromServer ? ownStrings.error(error) : error);
  };
  const concealed = (context: NodeContext): NodeContext => ({ ...context, log: concealer.log(context.log) });
  const call = async <Result>(task: (calls: QueryCalls) => Promise<Result>): Promise<Result> =>
    task(callsOf(await filledSettings())).catch(rethrow);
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
        identity: values ? { ...identity, 'query with its parameters': fingerprint(query) } : plan.identity,
        parts: plan.parts.map(concealedPart),
      };
    },
    async check(context) {
      const { problems = [], columns } =
        (await call(async (calls) => calls.check?.(concealed(context)))) ?? {};
      return {
        columns,
        problems: problems.map((problem) => ({
          ...problem,
          message: concealer.text(
            problem.option === 'query' ? ownStrings.text(problem.message) : problem.message,
          ),
        })),
      };
    },
    positionAfter:
      callsOf(settings).positionAfter &&
      ((context, text) =>
        call((calls) => (calls as Required<QueryCalls>).positionAfter(concealed(context), text))),
  };
}
