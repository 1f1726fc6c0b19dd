import { blocksOf } from '@/lib/protocol/blocks';
import {
  asList,
  asNumber,
  asObject,
  asString,
  isObject,
  type Json,
  type JsonObject,
} from '@/lib/protocol/json';
import { arrangeMessages, type OnLoss } from '@/lib/protocol/openai';
import { convertedResponse, present, reportLost, stopReasonFor, usageFromTotals } from '../dialects/dialect';
import { messages as messagesApi } from '../dialects/messages';
import type { InputFile, Reader } from '../importer';
import { addRecorded, dialectOf, lossReporter } from '../recorded';
import { unpack } from '../spans/logged-messages';
import { failureOfText } from '../stored-parts';
import { timeOf } from '../time';
import { convertModelMessage } from './ai-sdk';

const FORMAT = 'AI SDK devtools';

function toolOf(tool: Json, onLoss: OnLoss): Json[] {
  const { type, name, description, inputSchema } = asObject(tool);
  if (type === 'function') return [present({ name, description, input_schema: inputSchema })];
  onLoss(`the definition of the provider’s tool \`${asString(name)}\``);
  return [];
}

function requestOf(step: JsonObject, onLoss: OnLoss): JsonObject {
  const { prompt, tools, toolChoice, maxOutputTokens, temperature, topP, topK, ...rest } = asObject(
    unpack(step.input),
  );
  reportLost({ ...rest, providerOptions: step.provider_options }, onLoss);
  const { type, toolName: name } = asObject(toolChoice);
  const history = asList(prompt)
    .map((message) => convertModelMessage(asObject(message), onLoss))
    .map((message) => (message.role === 'tool' ? { ...message, role: 'user' } : message));
  return present({
    model: step.model_id,
    max_tokens: maxOutputTokens,
    temperature,
    top_p: topP,
    top_k: topK,
    tools: tools && asList(tools).flatMap((tool) => toolOf(tool, onLoss)),
    tool_choice: type && present({ type: type === 'required' ? 'any' : type, name }),
    ...arrangeMessages(history),
  });
}

/** A stream's summary has lost the order of its parts and their signatures, which its chunks still have. */
function streamedParts(chunks: readonly Json[]): JsonObject[] {
  const parts: Record<string, Json | undefined>[] = [];
  const open = new Map<string, Record<string, Json | undefined>>();
  for (const chunk of chunks.map(asObject)) {
    const [, type, phase] = /^(text|reasoning)-(start|delta|end)$/.exec(asString(chunk.type)) ?? [];
    if (/^(?:tool-call|tool-result|file|source)$/.test(asString(chunk.type))) parts.push(chunk);
    if (!type) continue;
    const key = type + asString(chunk.id);
    const known = phase === 'start' ? undefined : open.get(key);
    const part = known ?? { type };
    if (!known) parts.push(part);
    open.set(key, part);
    part.text = asString(part.text) + asString(chunk.delta);
    part.providerMetadata = chunk.providerMetadata ?? part.providerMetadata;
  }
  return parts;
}

function responseOf(step: JsonObject, onLoss: OnLoss): JsonObject | undefined {
  const output = unpack(step.output);
  if (!isObject(output)) return undefined;
  const { content: whole, reasoningParts, textParts, toolCalls, finishReason } = output;
  const typed = (parts: Json | undefined, type: string): Json[] =>
    asList(parts).map((part) => ({ ...asObject(part), type }));
  const chunks = asList(unpack(step.raw_response));
  const summary = [...typed(reasoningParts, 'reasoning'), ...typed(textParts, 'text'), ...asList(toolCalls)];
  const parts = whole ?? (chunks.length > 0 ? streamedParts(chunks) : summary);
  const content = blocksOf(convertModelMessage({ role: 'assistant', content: parts }, onLoss));
  const { id, modelId } = asObject(
    output.response ?? chunks.find((one) => asObject(one).type === 'response-metadata'),
  );
  const { inputTokens, outputTokens, cachedInputTokens } = asObject(unpack(step.usage));
  const { total, cacheRead = cachedInputTokens, cacheWrite } = asObject(inputTokens);
  const count = (tokens: Json | undefined): Json | undefined => (isObject(tokens) ? tokens.total : tokens);
  return convertedResponse({
    id,
    model: modelId ?? step.model_id,
    content,
    stop_reason: stopReasonFor(asObject(finishReason).unified ?? finishReason, content),
    usage: usageFromTotals(total ?? count(inputTokens), count(outputTokens), cacheRead, cacheWrite),
  });
}

function addStep(step: JsonObject, file: InputFile): void {
  if (asObject(unpack(step.input)).prompt === undefined)
    return file.omit('Left out the steps that have no prompt.');
  const times = { startedAt: timeOf(step.started_at), durationMs: asNumber(step.duration_ms) || undefined };
  const request = unpack(unpack(step.raw_request));
  const chunks = asList(unpack(step.raw_chunks)).map(asObject);
  const received = chunks.length > 0 ? { events: chunks } : { response: unpack(step.raw_response) };
  // What went to the Messages API and came back is kept as it was. Anything else is read in the SDK's own form.
  if (isObject(request) && dialectOf(received) === messagesApi)
    return void addRecorded(file, FORMAT, { request, ...received, ...times });
  const onLoss = lossReporter(FORMAT, file);
  const failure = step.error ? failureOfText(asString(step.error)) : undefined;
  const response = responseOf(step, onLoss);
  if (!response && !failure) file.note('Some steps had not finished when the file was written.');
  const { builder } = file.log.add(
    { request: requestOf(step, onLoss), response, failure, inferred: true, ...times },
    () => file.begin(FORMAT),
  );
  builder.rebuilt = 'converted';
  return undefined;
}

/** `.devtools/generations.json`. The steps are sorted into conversations by the history that they share. */
export default (): Reader => ({
  read({ value, file }) {
    for (const step of asList(value.steps)) addStep(asObject(step), file);
  },
});
