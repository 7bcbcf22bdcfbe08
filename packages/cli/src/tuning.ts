/** Buffers beyond those of start-up: rows are flowing, and there are many of them. */
const BUSY_BYTES = 2 * 1024 * 1024;
const LOOK_EVERY_MS = 15;
const LOOK_FOR_MS = 1000;
const LEAST_GROWTH_PERCENT = 30;
/** The heap and the buffers may fill this much before it is worth collecting often. */
const ROOM_BYTES = 52 * 1024 * 1024;
const ADJUST_EVERY_MS = 250;

/** Settings of the whole process, which a command may choose and a library may not. */
export function tuneRuntime(): void {
  // Node 20 has no `navigator`, and without one `pg` loads all of `fetch` to learn where it is running.
  if (!('navigator' in globalThis)) Object.assign(globalThis, { navigator: { userAgent: 'Node.js/20' } });

  // A changed flag voids the compiled code of Node's own modules, so a short job is spared it.
  const timer = setInterval(() => {
    if (process.memoryUsage().arrayBuffers < BUSY_BYTES && performance.now() < LOOK_FOR_MS) return;
    clearInterval(timer);
    void tuneCollector();
  }, LOOK_EVERY_MS).unref();
}

async function tuneCollector(): Promise<void> {
  const { getHeapStatistics, setFlagsFromString } = await import('node:v8');
  // Rows die within their batch, so a larger young generation would add 30 MB and save no time.
  setFlagsFromString('--semi-space-growth-factor=1');
  // Queued batches outlive it, and V8 would let the old one grow fourfold with them before it collects. But buffers
  // count as growth too, so a small heap needs a larger share, or it would be collected for every few of them.
  const adjust = (): void => {
    const { used_heap_size: heap, external_memory: buffers } = getHeapStatistics();
    const percent = Math.round((100 * (ROOM_BYTES - heap - buffers)) / heap);
    setFlagsFromString(`--heap-growing-percent=${Math.max(percent, LEAST_GROWTH_PERCENT)}`);
  };
  adjust();
  setInterval(adjust, ADJUST_EVERY_MS).unref();
}
