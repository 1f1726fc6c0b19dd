import { typeOf } from '@/lib/protocol/blocks';
import { failureFrom } from '@/lib/protocol/failure';
import { isList, isObject } from '@/lib/protocol/json';
import { assembleResponses } from '@/lib/protocol/stream';
import { STREAM_CUT, type Dialect } from './dialect';

const EVENT = /^(?:message_(?:start|delta|stop)|content_block_(?:start|delta|stop)|ping)$/;

/** Nothing is converted, and nothing mended. */
export const messages: Dialect = {
  name: 'Messages',
  // Vertex AI and Bedrock's InvokeModel take the same body.
  endpoint: /(?:\/messages|:(?:streamR|r)awPredict|\/invoke(?:-with-response-stream)?)$/,
  isRequest: (body) =>
    isList(body.messages) ||
    (typeof body.model === 'string' &&
      body.role === undefined &&
      (body.messages ?? body.max_tokens ?? body.tools) !== undefined),
  isResponse: (body) =>
    body.role === 'assistant' && isList(body.content) && ('stop_reason' in body || isObject(body.usage)),
  isEvent: (event) => EVENT.test(typeOf(event)),
  opensResponse: (event, first) => event.type === 'message_start' && first.type !== 'ping',
  request: (body) => body,
  response: (body) => body,
  stream(events) {
    const { response, fragments = {}, error, complete } = assembleResponses(events).at(-1) ?? {};
    const cut = !complete && response?.stop_reason == null;
    return {
      response,
      ...(Object.keys(fragments).length > 0 && { fragments }),
      ...((error || cut) && { failure: error ? failureFrom(error) : STREAM_CUT }),
    };
  },
};
