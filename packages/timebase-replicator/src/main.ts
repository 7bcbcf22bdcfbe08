import { run } from './command';

const stop = new AbortController();
// Once each, so that a second signal ends the process at once.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stop.abort());

void run(process.argv.slice(2), process.env, stop.signal).then((code) => {
  process.exitCode = code;
});
