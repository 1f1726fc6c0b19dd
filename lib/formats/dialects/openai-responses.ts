import { blocksOf, roleOf, textOf, typeOf } from '@/lib/protocol/blocks';
import { failureFrom, STREAM_CUT } from '@/lib/protocol/failure';
import {
  asList,
  asNumber,
  asObject,
  asString,
  isList,
  type Json,
  type JsonObject,
} from '@/lib/protocol/json';
import { arrangeMessages, callFromOpenAi, contentFromOpenAi, type OnLoss } from '@/lib/protocol/openai';
import { convertedRequest, convertedResponse, reportLost, stopReasonFor, usageFromTotals } from './dialect';
import type { Dialect } from './dialect';
import { holdsCall } from '../evidence';
import { sharedParams } from './openai-chat';

export const isResponsesItem = (item: Json): boolean =>
  /^(?:function|custom_tool)_call(?:_output)?$/.test(typeOf(item));

/** Spans and logs keep any API's messages under `input`, with calls that this dialect would drop. */
const isPlainItem = (item: Json): boolean =>
  typeOf(item) !== '' || ('role' in asObject(item) && !holdsCall(item));

function messageOfItem(item: Json, onLoss: OnLoss): Json[] {
  const { type = 'message', role, content, call_id, output } = asObject(item);
  switch (type) {
    case 'message':
      if (asList(content).some((part) => asList(asObject(part).annotations).length > 0))
        onLoss('`annotations`');
      return [{ role: role === 'developer' ? 'system' : role, content: contentFromOpenAi(content) }];
    case 'function_call':
    case 'custom_tool_call':
      return [{ role: 'assistant', content: [callFromOpenAi(item)] }];
    case 'function_call_output':
    case 'custom_tool_call_output':
      return [
        {
          role: 'user',
          content: [{ type: 'tool_result', tool_use_id: call_id, content: contentFromOpenAi(output) }],
        },
      ];
    default:
      onLoss(`\`${asString(type)}\` items`);
      return [];
  }
}

/** Each item is a block, so a run of the assistant's items is one message. */
export function messagesOfItems(items: readonly Json[], onLoss: OnLoss): Json[] {
  const messages: Json[] = [];
  let reply: Json[] | undefined;
  for (const message of items.flatMap((item) => messageOfItem(item, onLoss))) {
    if (roleOf(message) !== 'assistant') {
      reply = undefined;
      messages.push(message);
      continue;
    }
    if (!reply) messages.push({ role: 'assistant', content: (reply = []) });
    if (asObject(message).content !== '') reply.push(...blocksOf(message));
  }
  return messages;
}

function request(body: JsonObject, onLoss: OnLoss): JsonObject {
  const { input, instructions, max_output_tokens, previous_response_id, tools, ...others } = body;
  const functions = asList(tools).filter((tool) => typeOf(tool) === 'function');
  for (const tool of asList(tools)) if (typeOf(tool) !== 'function') onLoss(`the \`${typeOf(tool)}\` tool`);
  const { params, rest } = sharedParams({ ...others, tools: functions.length > 0 ? functions : undefined });
  reportLost(rest, onLoss);
  const items = isList(input) ? input : [{ role: 'user', content: input }];
  const system = textOf(instructions) ? [{ role: 'system', content: instructions }] : [];
  const history = arrangeMessages([...system, ...messagesOfItems(items, onLoss)]);
  return convertedRequest({ ...params, max_tokens: max_output_tokens, ...history }, onLoss);
}

function response(
  { id, model, output, status, incomplete_details, usage }: JsonObject,
  onLoss: OnLoss,
): JsonObject {
  const content = messagesOfItems(asList(output), onLoss).flatMap(blocksOf);
  const { input_tokens, output_tokens, input_tokens_details } = asObject(usage);
  const reason = status === 'completed' ? 'stop' : asObject(incomplete_details).reason;
  return convertedResponse({
    id,
    model,
    content,
    stop_reason: stopReasonFor(reason, content),
    usage: usageFromTotals(input_tokens, output_tokens, asObject(input_tokens_details).cached_tokens),
  });
}

/** The last event repeats the whole response. The items and deltas matter only where it is missing or empty. */
function stream(events: readonly JsonObject[], onLoss: OnLoss): ReturnType<Dialect['stream']> {
  const items = new Map<number, JsonObject>();
  for (const { type, output_index, item, delta } of events) {
    const index = asNumber(output_index);
    const sofar = items.get(index);
    if (item) items.set(index, asObject(item));
    else if (type === 'response.output_text.delta') {
      items.set(index, { role: 'assistant', content: asString(sofar?.content) + asString(delta) });
    } else if (type === 'response.function_call_arguments.delta') {
      items.set(index, { ...sofar, arguments: asString(sofar?.arguments) + asString(delta) });
    }
  }
  const last = asObject(events.findLast((event) => event.response)?.response);
  const output = asList(last.output).length > 0 ? last.output : [...items.values()];
  const error = last.error ?? events.find((event) => event.type === 'error');
  const ended = last.status === 'completed' || last.status === 'incomplete';
  return {
    response: response({ ...last, output }, onLoss),
    ...(!ended && { failure: error ? failureFrom({ error: asObject(error).error ?? error }) : STREAM_CUT }),
  };
}

export const openAiResponses: Dialect = {
  name: 'OpenAI Responses',
  endpoint: /\/responses$/,
  isRequest: ({ model, input, messages }) =>
    messages === undefined &&
    (isList(input) || typeof input === 'string') &&
    (asList(input).some(isResponsesItem) || (typeof model === 'string' && asList(input).every(isPlainItem))),
  isResponse: (body) => body.object === 'response' && isList(body.output),
  isEvent: (event) => typeOf(event).startsWith('response.'),
  opensResponse: (event) => event.type === 'response.created',
  request,
  response,
  stream,
};
