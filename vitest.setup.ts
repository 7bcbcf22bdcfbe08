import { fileURLToPath } from 'node:url';
import { canStartServers, startSharedServers } from './packages/testkit/src/servers';

/** Runs once around the whole test run. */
export default async function setup(): Promise<() => Promise<void>> {
  const composeFile = fileURLToPath(new URL('./compose.yaml', import.meta.url));
  const servers = await startSharedServers({ composeFile });
  return async () => {
    await servers.stop();
    for (const [kind, reason] of servers.skipped) console.log(`Skipped server ${kind}: ${reason}`);
    if (!canStartServers()) console.log('Skipped private servers and PgBouncer: they need root on Debian');
  };
}
