import { asList, asObject, type JsonObject } from '@/lib/protocol/json';
import { addHttpCall, type HttpMessage } from '../http';
import type { Reader } from '../importer';
import { timeOf } from '../time';

const bodyOf = ({ text, encoding }: JsonObject): HttpMessage['body'] =>
  encoding === 'base64' ? { base64_string: text } : text;

/** HTTP Archive 1.2, as browsers and proxies save it. */
export default (): Reader => ({
  async read(found) {
    const entries = asList(asObject(found.value.log).entries).map(asObject);
    const startOf = (entry: JsonObject): number => timeOf(entry.startedDateTime) ?? 0;
    // The format does not promise an order.
    for (const entry of entries.toSorted((a, b) => startOf(a) - startOf(b))) {
      const [request, response] = [asObject(entry.request), asObject(entry.response)];
      const body = bodyOf(asObject(response.content));
      await addHttpCall(found, 'HAR', {
        url: request.url,
        method: request.method,
        status: response.status,
        request: { headers: request.headers, body: bodyOf(asObject(request.postData)) },
        response: { headers: response.headers, body },
        ...(typeof response._error === 'string' &&
          response._error !== '' && { failure: { type: 'connection_error', message: response._error } }),
        startedAt: startOf(entry) || undefined,
        durationMs: typeof entry.time === 'number' && entry.time >= 0 ? entry.time : undefined,
      });
    }
  },
});
