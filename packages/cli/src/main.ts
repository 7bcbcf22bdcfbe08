import { main } from './program';

// Node 20 has no `navigator`, and without one `pg` loads all of `fetch` to learn where it is running.
if (!('navigator' in globalThis)) Object.assign(globalThis, { navigator: { userAgent: 'Node.js/20' } });

void main();
