/** A job that ends sooner has no heap to speak of. */
const SHORT_JOB_MS = 300;

/** Settings of the whole process, which a command may choose and a library may not. */
export function tuneRuntime(): void {
  // Node 20 has no `navigator`, and without one `pg` loads all of `fetch` to learn where it is running.
  if (!('navigator' in globalThis)) Object.assign(globalThis, { navigator: { userAgent: 'Node.js/20' } });

  // Queued batches outlive the young generation, and V8 would let the heap grow fourfold with them before it
  // collects. A changed flag voids the compiled code of Node's own modules, so it waits until they are loaded.
  setTimeout(async () => {
    const { setFlagsFromString } = await import('node:v8');
    setFlagsFromString('--heap-growing-percent=30');
  }, SHORT_JOB_MS).unref();
}
