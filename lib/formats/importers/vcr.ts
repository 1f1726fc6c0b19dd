import { asList, asObject, type JsonObject } from '@/lib/protocol/json';
import { addHttpCall, type HttpMessage } from '../http';
import type { Reader } from '../importer';
import { timeOf } from '../time';

/** Recorders differ in what they call the body, and in whether they wrap it. */
function sideOf(side: JsonObject): HttpMessage {
  const base64 = side.body_base64 && { base64_string: side.body_base64 };
  const body = side.parsed_body ?? side.json_body ?? side.body ?? side.content ?? base64;
  const { string, base64_string } = asObject(body);
  return { headers: side.headers ?? side.header, body: base64_string ? body : (string ?? body) };
}

/** Cassettes of vcrpy, Ruby's VCR, go-vcr and Rust's httpmock, which has a document for each call. */
export default (): Reader => ({
  async read(found) {
    const { interactions, http_interactions, when, then } = found.value;
    const calls = when ? [{ request: when, response: then }] : asList(interactions ?? http_interactions);
    for (const call of calls.map(asObject)) {
      const [request, response] = [asObject(call.request), asObject(call.response)];
      await addHttpCall(found, 'VCR cassette', {
        url: request.uri ?? request.url ?? request.path,
        method: request.method,
        status: response.code ?? response.status_code ?? asObject(response.status).code ?? response.status,
        request: sideOf(request),
        response: sideOf(response),
        startedAt: timeOf(call.recorded_at),
      });
    }
  },
});
