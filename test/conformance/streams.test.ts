import { PassThrough, Readable } from 'node:stream';
import { stdinSource, stdoutSink } from '@rowline/stdio';
import { describeSink, describeSource } from '@rowline/testkit';
import { replayed } from './change-log';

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
    return { sink: () => stdoutSink({}, stream), read: () => replayed(`${Buffer.concat(chunks)}`) };
  },
});
