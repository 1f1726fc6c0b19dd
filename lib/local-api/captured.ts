import { asObject, tryParseJson, type JsonObject } from '@/lib/protocol/json';
import { assembleResponses, parseSse } from '@/lib/protocol/stream';
import type { Arrival, Capture } from './attach';

export const requestOf = ({ body }: Arrival): JsonObject => asObject(tryParseJson(body));

/** Undefined where the request failed, or its stream broke off. */
export function wholeResponseOf({ answer }: Capture): JsonObject | undefined {
  if (answer?.status !== 200) return undefined;
  const [streamed] = assembleResponses(parseSse(answer.body));
  if (!streamed) return asObject(tryParseJson(answer.body));
  return streamed.complete ? streamed.response : undefined;
}
