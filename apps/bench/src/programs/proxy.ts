import { startProxy } from '@rowline/testkit/servers';

const {
  host,
  port,
  delayMs = 0,
  bytesPerSecond = Number.POSITIVE_INFINITY,
} = JSON.parse(process.argv[2] ?? '');
const proxy = await startProxy({ host, port });
proxy.delay(delayMs);
proxy.throttle(bytesPerSecond);
process.once('disconnect', () => proxy.close());
process.send?.({ host: proxy.host, port: proxy.port });
