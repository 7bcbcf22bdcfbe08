/** Buffers beyond those of start-up: rows are flowing, and there are many of them. */
const BUSY_BYTES = 2 * 1024 * 1024;
const LOOK_EVERY_MS = 15;
const LOOK_FOR_MS = 1000;

/** Settings of the whole process, which a command may choose and a library may not. */
export function tuneRuntime(): void {
  // Node 20 has no `navigator`, and without one `pg` loads all of `fetch` to learn where it is running.
  if (!('navigator' in globalThis)) Object.assign(globalThis, { navigator: { userAgent: 'Node.js/20' } });

  // A changed flag voids the compiled code of Node's own modules, so a short job is spared it.
  const timer = setInterval(async () => {
    if (process.memoryUsage().arrayBuffers < BUSY_BYTES && performance.now() < LOOK_FOR_MS) return;
    clearInterval(timer);
    const { setFlagsFromString } = await import('node:v8');
    // Rows die within their batch, so a larger young generation would add 30 MB and save no time. Queued
    // batches outlive it, and V8 would let the old one grow fourfold with them before it collects.
    setFlagsFromString('--semi-space-growth-factor=1');
    setFlagsFromString('--heap-growing-percent=30');
  }, LOOK_EVERY_MS).unref();
}
