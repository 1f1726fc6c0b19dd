import { serverResultType } from '@/lib/protocol/blocks';
import { failureFrom, type Failure } from '@/lib/protocol/failure';
import { asObject, tryParseJson, type Json, type JsonObject } from '@/lib/protocol/json';
import { callFromOpenAi, sourceOfUrl, type OnLoss } from '@/lib/protocol/openai';
import { present } from './dialects/dialect';

// Every framework has its own names for the same few things. These make the Messages API's blocks of them.

/** Arguments may be an object or its JSON. */
export const callBlock = (
  id: Json | undefined,
  name: Json | undefined,
  input: Json | undefined,
): JsonObject => callFromOpenAi({ id, name, arguments: input });

export const resultBlock = (id: Json | undefined, content: Json, failed = false): JsonObject =>
  present({ type: 'tool_result', tool_use_id: id, content, is_error: failed || undefined });

export const serverResultBlock = (call: JsonObject, content: Json | undefined): JsonObject => ({
  type: serverResultType(call),
  tool_use_id: call.id,
  content,
});

export const thinkingBlock = (thinking: Json | undefined, signature: Json | undefined): JsonObject =>
  present({ type: 'thinking', thinking: thinking ?? '', signature });

/** An image or a PDF, from a URL or base64. The API has no block for any other kind of file. */
export function fileBlocks(mediaType: string, data: Json | undefined, onLoss: OnLoss): Json[] {
  const type = mediaType.startsWith('image') ? 'image' : mediaType === 'application/pdf' && 'document';
  if (!type || typeof data !== 'string') {
    onLoss(type ? 'files that are neither base64 nor a URL' : `files of the type \`${mediaType}\``);
    return [];
  }
  const isUrl = /^\w+:/.test(data);
  return [{ type, source: isUrl ? sourceOfUrl(data) : { type: 'base64', media_type: mediaType, data } }];
}

/** One that may be a call or a result stays as it is, for the checker to point out. Any other is left out. */
export function unknownPart(part: Json | undefined, type: string, onLoss: OnLoss): Json[] {
  if (/(?:call|use|result|return)$/i.test(type)) return [{ ...asObject(part), type }];
  onLoss(`\`${type.slice(0, 40)}\` parts`);
  return [];
}

/** Counts of which the cached tokens are no part of `input`. All zeros stand for counts that never came. */
export function usageBesideCache(
  ...counts: [input?: Json, output?: Json, read?: Json, written?: Json]
): Json {
  const [input_tokens = 0, output_tokens = 0, read, written] = counts;
  if (!counts.some(Boolean)) return null;
  return present({
    input_tokens,
    output_tokens,
    cache_read_input_tokens: read || undefined,
    cache_creation_input_tokens: written || undefined,
  });
}

const STATUS = /(?:^|Error code: |Error: |status_code: )([45]\d\d)\b/;
const STACK_TRACE = /\s*Traceback \(most recent call last\)|\n\n\w*Error: |\n +at /;
/** Only a 400 begins by naming a place in the request. */
const PLACE = /^(?:messages|tools|system)\.\d/;

/** A failed request of which only the exception's text was kept. */
export function failureOfText(stored: string, knownStatus?: number): Failure {
  const text = stored.split(STACK_TRACE)[0] || stored;
  const status = knownStatus ?? (Number(STATUS.exec(text)?.[1]) || (PLACE.test(text) ? 400 : undefined));
  const body = tryParseJson(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1));
  const failure = failureFrom(body, status);
  return body && text.includes('"error"')
    ? failure
    : { type: failure.type, message: text, status, ...(text !== stored && { body: stored }) };
}
