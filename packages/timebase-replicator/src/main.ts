import { setFlagsFromString } from 'node:v8';
import { run } from './command';

// The buffers of committed batches are freed only by a full collection, which V8 would put off until they
// were several times the size of all that is in use.
setFlagsFromString('--heap-growing-percent=10');

const stop = new AbortController();
// Once each, so that a second signal ends the process at once.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stop.abort());

void run(process.argv.slice(2), process.env, stop.signal).then((code) => {
  process.exitCode = code;
});
