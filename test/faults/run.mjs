// Runs the fault test at any length: pnpm faults --faults 1000 [--seed 1] [--lookback 0] [--capture]
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

const text = { type: 'string' };
const { values } = parseArgs({
  options: { faults: text, seed: text, lookback: text, capture: { type: 'boolean' } },
});
const files = values.capture ? ['test/faults/capture'] : ['test/faults', '--exclude=**/capture/**'];
const root = fileURLToPath(new URL('../..', import.meta.url));
const { status } = spawnSync(
  process.execPath,
  ['node_modules/vitest/vitest.mjs', 'run', ...files, '--silent=false', '--maxWorkers=2'],
  {
    cwd: root,
    stdio: 'inherit',
    env: {
      ...process.env,
      ROWLINE_FAULTS: values.faults,
      ROWLINE_FAULT_SEED: values.seed,
      ROWLINE_FAULT_LOOKBACK: values.lookback,
    },
  },
);
process.exitCode = status ?? 1;
