import { PassThrough, Readable } from 'node:stream';
import { stdinSource, stdoutSink } from '@rowline/stdio';
import { describeSink, describeSource } from '@rowline/testkit';

describeSource({
  name: 'stdin',
  create: (ids) => ({
    source: () => stdinSource({}, Readable.from(ids.map((id) => Buffer.from(`{"id":${id}}\n`)))),
  }),
});

describeSink({
  name: 'stdout',
  create() {
    const chunks = [];
    const stream = new PassThrough().on('data', (chunk) => chunks.push(chunk));
    const lines = () => Buffer.concat(chunks).toString().split('\n').slice(0, -1);
    return { sink: () => stdoutSink({}, stream), read: () => lines().map((line) => JSON.parse(line)) };
  },
});
