import { defineSink, RowlineError, stringifyJson } from '@rowline/core';
import { z } from 'zod';

export default defineSink({
  name: 'webhook',
  options: z.object({
    url: z.url().describe('Gets each batch as a POST of a JSON array.'),
    token: z.string().optional().describe('Sent as a bearer token.'),
  }),
  batchSize: 500,

  async write({ records, options: { url, token }, signal }) {
    const response = await fetch(url, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) },
      body: stringifyJson(records),
      // After most redirects, fetch would send a GET with no records, and report its success.
      redirect: 'error',
      signal,
    });
    await response.body?.cancel();
    if (response.ok) return;
    const kind = response.status === 429 || response.status >= 500 ? 'transient' : 'fatal';
    throw new RowlineError(kind, 'WEBHOOK_REFUSED', `the webhook answered with status ${response.status}`);
  },
});
