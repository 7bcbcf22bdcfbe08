import type { NodeDefinition } from '@rowline/core';

/** Every `commandName`. A kind of node is imported only when a DAG uses it. */
export const COMMANDS = {
  jdbcsource: async () => (await import('@rowline/jdbcsource')).jdbcSourceNode,
  jdbcsink: async () => (await import('@rowline/jdbcsink')).jdbcSinkNode,
  timescaledbsink: async () => (await import('@rowline/timescaledbsink')).timescaleDbSinkNode,
  timebasesource: async () => (await import('@rowline/timebase')).timebaseSourceNode,
  stdin: async () => (await import('@rowline/stdio')).stdinNode,
  stdout: async () => (await import('@rowline/stdio')).stdoutNode,
  transform: async () => (await import('@rowline/runner')).transformNode,
} satisfies Record<string, () => Promise<NodeDefinition>>;

export async function definitionOf(command: string): Promise<NodeDefinition | undefined> {
  return Object.hasOwn(COMMANDS, command) ? COMMANDS[command as keyof typeof COMMANDS]() : undefined;
}
