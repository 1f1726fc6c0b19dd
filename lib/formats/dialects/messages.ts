import { outcomeOfStream } from '@/lib/conversation/recorder';
import { typeOf } from '@/lib/protocol/blocks';
import { STREAM_CUT } from '@/lib/protocol/failure';
import { isList, isObject } from '@/lib/protocol/json';
import { assembleResponses } from '@/lib/protocol/stream';
import { hasForeignCall, isMeantAsRequest } from '../evidence';
import type { Dialect } from './dialect';

const EVENT = /^(?:message_(?:start|delta|stop)|content_block_(?:start|delta|stop)|ping)$/;

/** Nothing is converted, and nothing mended. */
export const messages: Dialect = {
  name: 'Messages',
  // Vertex AI and Bedrock's InvokeModel take the same body.
  endpoint: /(?:\/messages|:(?:streamR|r)awPredict|\/invoke(?:-with-response-stream)?)$/,
  isRequest: (body) =>
    (isList(body.messages) ||
      (typeof body.model === 'string' &&
        body.role === undefined &&
        (body.messages ?? body.max_tokens ?? body.tools) !== undefined)) &&
    isMeantAsRequest(body),
  isResponse: (body) =>
    (body.type === 'message' || !hasForeignCall(body)) &&
    body.role === 'assistant' &&
    isList(body.content) &&
    ('stop_reason' in body || isObject(body.usage)),
  isEvent: (event) => EVENT.test(typeOf(event)),
  opensResponse: (event, first) => event.type === 'message_start' && first.type !== 'ping',
  request: (body) => body,
  response: (body) => body,
  stream(events) {
    const last = assembleResponses(events).at(-1);
    if (!last) return { failure: STREAM_CUT };
    // Logs often leave out `message_stop`, which says nothing new.
    return outcomeOfStream({ ...last, complete: last.complete || last.response.stop_reason != null });
  },
};
