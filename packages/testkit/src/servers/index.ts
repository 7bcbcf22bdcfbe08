export type { Credentials } from './address';
export {
  hasServer,
  type ServerAddress,
  type ServerKind,
  serverAddress,
  serverKinds,
  serverUrl,
} from './address';
export type { TestSession, TextRow } from './client';
export { createTestDatabase, type TestDatabase } from './database';
export { startPgBouncer } from './pgbouncer';
export type { Command, ProgramResult } from './program';
export { startProxy, type TestProxy } from './proxy';
export type { Settings } from './recipes';
export { type ReplicatedServers, startReplicatedServers } from './replica';
export {
  canStartServers,
  createRootFolder,
  ensureRoot,
  type RootFolder,
  type RootOptions,
  rootCommand,
  runInRoot,
  type Suite,
} from './root';
export {
  type ServerOptions,
  type StartOptions,
  startLoggingServer,
  startServer,
  type TestServer,
} from './server';
export { type SharedServers, startSharedServers } from './shared';
