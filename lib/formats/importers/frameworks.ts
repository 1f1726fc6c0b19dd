import { typeOf } from '@/lib/protocol/blocks';
import {
  asList,
  asObject,
  asString,
  isList,
  isObject,
  type Json,
  type JsonObject,
} from '@/lib/protocol/json';
import { onDemand, type Importer } from '../importer';
import { isPiMessage } from './pi-message';

// Frameworks store messages in shapes of their own. Each test here asks for a field that only its framework writes.

type Test = (value: JsonObject) => boolean;

const some = (list: Json | undefined, test: Test): boolean =>
  isList(list) && list.some((item) => test(asObject(item)));

/** A message by itself, as in JSON Lines, or a list of them under `messages`. */
const messagesOf =
  (test: Test): Test =>
  (value) =>
    isList(value.messages) ? some(value.messages, test) : test(value);

/** A body with `max_tokens` was meant for the API, so a framework's parts in it are a fault to be shown. */
const unlessRequest =
  (test: Test): Test =>
  (value) =>
    value.max_tokens === undefined && test(value);

export function isModelMessage({ role, content }: JsonObject): boolean {
  const isOwnPart: Test = ({ type, toolCallId, text, image, mediaType, providerOptions }) =>
    ((type === 'tool-call' || type === 'tool-result') && toolCallId !== undefined) ||
    (type === 'reasoning' && text !== undefined && providerOptions !== undefined) ||
    (type === 'image' && typeof image === 'string') ||
    (type === 'file' && mediaType !== undefined);
  return typeof role === 'string' && some(content, isOwnPart);
}

function isUiMessage({ id, role, parts, toolInvocations }: JsonObject): boolean {
  const isOwnPart: Test = ({ type, toolCallId, state, toolInvocation }) =>
    type === 'step-start' || isObject(toolInvocation) || (toolCallId !== undefined && state !== undefined);
  const isText: Test = ({ type, text }) => type === 'text' && typeof text === 'string';
  return (
    (role === 'user' || role === 'assistant' || role === 'system') &&
    (some(parts, isOwnPart) ||
      (typeof id === 'string' && some(parts, isText)) ||
      some(toolInvocations, ({ toolCallId }) => toolCallId !== undefined))
  );
}

const LANGCHAIN_TYPE = /^(?:human|ai|system|tool|(?:Human|AI|System|Tool)Message(?:Chunk)?)$/;
const LANGCHAIN_FIELDS = ['additional_kwargs', 'response_metadata', 'tool_calls', 'tool_call_id'];

function isLangChainMessage(value: JsonObject): boolean {
  if (value.lc === 1) return LANGCHAIN_TYPE.test(asString(asList(value.id).at(-1)));
  const fields = asObject(value.data ?? value);
  return (
    fields.content !== undefined &&
    LANGCHAIN_TYPE.test(typeOf(value)) &&
    LANGCHAIN_FIELDS.some((name) => name in fields)
  );
}

const isLangSmithRun: Test = ({ run_type, dotted_order, trace_id, inputs, outputs }) =>
  (typeof run_type === 'string' && (inputs ?? outputs ?? trace_id) !== undefined) ||
  (typeof dotted_order === 'string' && trace_id !== undefined);

const isPydanticMessage: Test = ({ kind, parts }) =>
  (kind === 'request' || kind === 'response') && some(parts, (part) => 'part_kind' in part);

/** By its type, a field that an entry of pi's has. */
const PI_ENTRIES = new Map([
  ['session', 'cwd'],
  ['model_change', 'modelId'],
  ['thinking_level_change', 'thinkingLevel'],
  ['compaction', 'tokensBefore'],
  ['branch_summary', 'fromId'],
  ['custom', 'customType'],
  ['custom_message', 'customType'],
  ['label', 'targetId'],
]);

function isPiEntry(value: JsonObject): boolean {
  const { type, id, parentId, timestamp, message } = value;
  if (type === 'message') return typeof asObject(message).role === 'string';
  if (typeof type !== 'string' || typeof timestamp !== 'string' || 'messages' in value) return false;
  // An entry of a type that is newer than this list must still be read, since others name it as their parent.
  return (
    (PI_ENTRIES.get(type) ?? '') in value || (parentId !== undefined && /^[\da-f]{8}$/.test(asString(id)))
  );
}

const isOpenCodeMessage: Test = ({ info, parts }) => typeof asObject(info).role === 'string' && isList(parts);

const isOpenCode2Turn: Test = ({ type, model, content }) =>
  type === 'assistant' && isList(content) && 'providerID' in asObject(model);

const isPiHistory = unlessRequest(({ messages }) => some(messages, isPiMessage));
const isOpenCodeRecord = messagesOf(isOpenCodeMessage);
const isUiRecord = messagesOf(isUiMessage);

export const FRAMEWORKS: readonly Importer[] = [
  onDemand(
    (value) => isPiEntry(value) || isPiHistory(value),
    () => import('./pi'),
  ),
  onDemand(
    (value) => isOpenCodeRecord(value) || some(value.messages, isOpenCode2Turn),
    () => import('./opencode'),
  ),
  onDemand(messagesOf(isPydanticMessage), () => import('./pydantic-ai')),
  onDemand(isLangSmithRun, () => import('./langsmith')),
  onDemand(unlessRequest(messagesOf(isLangChainMessage)), () => import('./langchain')),
  onDemand(
    ({ runs, steps }) => isList(runs) && some(steps, (step) => 'run_id' in step && 'step_number' in step),
    () => import('./ai-sdk-devtools'),
  ),
  onDemand(
    // Most `ModelMessage`s are plain messages, so those that come one a line are gathered first, by `bodies`.
    unlessRequest((value) => some(value.messages, isModelMessage) || isUiRecord(value)),
    () => import('./ai-sdk'),
  ),
  onDemand(
    ({ schemaType }) => schemaType === 'ModelInvocationLog',
    () => import('./bedrock-log'),
  ),
];
