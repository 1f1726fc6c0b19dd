import { blocksOf, roleOf, typeOf } from '@/lib/protocol/blocks';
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
import { hasOpenAiShape, isOpenAiTool, messageFromOpenAi, messagesFromOpenAi } from '@/lib/protocol/openai';
import { toolChoiceFromOpenAi, toolFromOpenAi, type OnLoss } from '@/lib/protocol/openai';
import { isMeantAsRequest } from '../evidence';
import { convertedRequest, convertedResponse, reportLost, stopReasonFor, usageFromTotals } from './dialect';
import type { Dialect } from './dialect';

const OPENAI_MODEL = /^(?:openai\/)?(?:gpt-|chatgpt|o\d)/;

const hasMessagesShape = (message: Json): boolean =>
  blocksOf(message).some((block) => ['tool_use', 'tool_result'].includes(typeOf(block)));

/** OpenAI shapes in a body for Claude are faults for the checker to find, so that body is not claimed. */
function isRequest(body: JsonObject): boolean {
  const { model, messages, tools, functions } = body;
  const name = asString(model);
  if (!isList(messages) || /claude/i.test(name) || messages.some(hasMessagesShape)) return false;
  return (
    isMeantAsRequest(body) &&
    (OPENAI_MODEL.test(name) ||
      messages.some(hasOpenAiShape) ||
      asList(tools ?? functions).some(isOpenAiTool))
  );
}

/** The parameters that Chat Completions and Responses share. Gives back the others as `rest`. */
export function sharedParams(body: JsonObject): { params: JsonObject; rest: JsonObject } {
  const { model, tools, tool_choice, parallel_tool_calls, temperature, top_p, stream, ...rest } = body;
  const choice = tool_choice == null ? undefined : toolChoiceFromOpenAi(tool_choice);
  const serial = parallel_tool_calls === false && typeOf(choice) !== 'none';
  const params = {
    model,
    tools: isList(tools) ? tools.map(toolFromOpenAi) : undefined,
    tool_choice: serial ? { type: 'auto', ...asObject(choice), disable_parallel_tool_use: true } : choice,
    temperature,
    top_p,
    stream,
  };
  return { params, rest };
}

function request(body: JsonObject, onLoss: OnLoss): JsonObject {
  const { messages, functions, max_tokens, max_completion_tokens, stop, ...others } = body;
  const { params, rest } = sharedParams({ tools: functions, ...others });
  reportLost(rest, onLoss);
  const converted = asList(messages).map((message) =>
    roleOf(message) === 'system' ? message : messageFromOpenAi(message, onLoss),
  );
  return convertedRequest(
    {
      ...params,
      max_tokens: max_completion_tokens ?? max_tokens,
      stop_sequences: typeof stop === 'string' ? [stop] : stop,
      ...messagesFromOpenAi(converted),
    },
    onLoss,
  );
}

function response({ id, model, choices, usage }: JsonObject, onLoss: OnLoss): JsonObject {
  if (asList(choices).length > 1) onLoss('each choice after the first');
  const { message, finish_reason } = asObject(asList(choices)[0]);
  const converted = messageFromOpenAi(message ?? {}, onLoss);
  const content = converted.content ? blocksOf(converted) : [];
  const { prompt_tokens, completion_tokens, prompt_tokens_details } = asObject(usage);
  return convertedResponse({
    id,
    model,
    content,
    stop_reason: stopReasonFor(finish_reason, content),
    usage: usageFromTotals(prompt_tokens, completion_tokens, asObject(prompt_tokens_details).cached_tokens),
  });
}

function stream(events: readonly JsonObject[], onLoss: OnLoss): ReturnType<Dialect['stream']> {
  const calls = new Map<Json | undefined, { id?: Json; name: string; arguments: string }>();
  let head: JsonObject = {};
  let content = '';
  let finish_reason: Json | undefined;
  for (const event of events) {
    head = { id: event.id || head.id, model: event.model || head.model, usage: event.usage ?? head.usage };
    for (const choice of asList(event.choices).map(asObject)) {
      if (asNumber(choice.index) > 0) {
        onLoss('each choice after the first');
        continue;
      }
      const { role, content: text, refusal, tool_calls, ...rest } = asObject(choice.delta);
      reportLost(rest, onLoss);
      finish_reason = choice.finish_reason ?? finish_reason;
      content += asString(text) + asString(refusal);
      for (const { index, id, function: part } of asList(tool_calls).map(asObject)) {
        const call = calls.get(index ?? id) ?? { id, name: '', arguments: '' };
        call.name ||= asString(asObject(part).name);
        call.arguments += asString(asObject(part).arguments);
        calls.set(index ?? id, call);
      }
    }
  }
  const message = { content, tool_calls: [...calls.values()] };
  const error = events.find((event) => event.error);
  return {
    response: response({ ...head, choices: [{ message, finish_reason }] }, onLoss),
    ...((error || finish_reason == null) && { failure: error ? failureFrom(error) : STREAM_CUT }),
  };
}

export const openAiChat: Dialect = {
  name: 'OpenAI Chat Completions',
  endpoint: /\/chat\/completions$/,
  isRequest,
  isResponse: (body) => asObject(asList(body.choices)[0]).message !== undefined,
  isEvent: (event) => isList(event.choices) && asObject(event.choices[0]).message === undefined,
  opensResponse: (event, first) => Boolean(event.id && first.id) && event.id !== first.id,
  request,
  response,
  stream,
};
