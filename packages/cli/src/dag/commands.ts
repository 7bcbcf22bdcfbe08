import { messageOf, type NodeDefinition, quoted, RowlineError } from '@rowline/core';
import { didYouMean, importExports, resolveModule } from '@rowline/core/internal';

/** Every built-in `commandName`. A kind of node is imported only when a DAG uses it. */
export const COMMANDS = {
  jdbcsource: async () => (await import('@rowline/jdbcsource')).jdbcSourceNode,
  cdcsource: async () => (await import('@rowline/cdcsource')).cdcSourceNode,
  jdbcsink: async () => (await import('@rowline/jdbcsink')).jdbcSinkNode,
  timescaledbsink: async () => (await import('@rowline/timescaledbsink')).timescaleDbSinkNode,
  timebasesource: async () => (await import('@rowline/timebase')).timebaseSourceNode,
  filesource: async () => (await import('@rowline/files')).fileSourceNode,
  filesink: async () => (await import('@rowline/files')).fileSinkNode,
  stdin: async () => (await import('@rowline/stdio')).stdinNode,
  stdout: async () => (await import('@rowline/stdio')).stdoutNode,
  columns: async () => (await import('@rowline/runner')).columnsNode,
  transform: async () => (await import('@rowline/runner')).transformNode,
} satisfies Record<string, () => Promise<NodeDefinition>>;

/** A built-in command, or else the default export of a module or package, which is looked for from `baseDir`. */
export async function definitionOf(command: string, baseDir: string): Promise<NodeDefinition> {
  if (Object.hasOwn(COMMANDS, command)) return COMMANDS[command as keyof typeof COMMANDS]();
  const name = quoted(command, 200);
  const cannotLoad = (cause: unknown): never => {
    throw badCommand(
      `cannot load ${name}: ${messageOf(cause)
        .split('\n')[0]
        ?.replace(/ imported from .*/, '')}`,
    );
  };
  const url = await resolveModule(command, baseDir).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'MODULE_NOT_FOUND') return cannotLoad(error);
    throw badCommand(`unknown command ${name}${hintFor(command)}`);
  });
  const definition = (await importExports(url).catch(cannotLoad)).default as
    | Partial<NodeDefinition>
    | undefined;
  if (typeof definition?.create === 'function' && definition.options?.shape)
    return definition as NodeDefinition;
  throw badCommand(`the default export of ${name} must be the result of defineSource or defineSink`);
}

function hintFor(command: string): string {
  if (/\.[cm]?[jt]s$/.test(command)) return `; the path of a module starts with "./"`;
  const known = Object.keys(COMMANDS);
  const others = `; the commands are ${known.join(', ')}, or a package that is installed beside the DAG file`;
  return didYouMean(command, known) || others;
}

function badCommand(message: string): RowlineError {
  return new RowlineError('config', 'BAD_COMMAND', message);
}
