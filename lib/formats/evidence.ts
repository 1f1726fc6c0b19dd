import { isKnownBlockType, typeOf } from '@/lib/protocol/blocks';
import {
  asList,
  asObject,
  asString,
  isList,
  isObject,
  type Json,
  type JsonObject,
} from '@/lib/protocol/json';

// Many programs have `messages` and `role`. This file tells a model API's from theirs, however faulty it is.

const words = (text: string): ReadonlySet<string> => new Set(text.split(' '));

const ROLES = words('user assistant system developer tool function');
/** The APIs' own, those of a response that was appended whole, and those that are often put there by mistake. */
const MESSAGE_FIELDS = words(
  'role content name tool_calls tool_call_id function_call refusal annotations audio reasoning reasoning_content ' +
    'id type status model stop_reason stop_sequence stop_details usage container context_management output_config ' +
    'cache_control tool_use_id is_error',
);
const REQUEST_FIELDS = words(
  'model messages system tools tool_choice thinking temperature top_p top_k stream stop_sequences metadata betas ' +
    'mcp_servers container context_management output_config cache_control service_tier thread functions stop n seed ' +
    'user store parallel_tool_calls response_format reasoning_effort stream_options frequency_penalty presence_penalty',
);
/** With more fields of its own than this, and no sound message, it is a program's settings or store. */
const MOST_STRAYS = 4;
const API_NAMES = words('tool_calls tool_call_id function_call tool_use_id');

/** How programs name a call or a result: `toolCalls`, `tool-result`, `functionResponse`, `toolUseID`. */
const CALL_NAME =
  /^(?:tool|function)[-_]?(?:call|use|result|return|response|invocation)(?!.*(?:count|tokens))/i;
const CALL_PART = /^(?:tool$|tool-|dynamic-tool)/;

const isCallKind = (kind: Json | undefined): boolean =>
  typeof kind === 'string' && (CALL_NAME.test(kind) || CALL_PART.test(kind));

const isFilled = (value: Json | undefined): boolean =>
  isList(value) ? value.length > 0 : isObject(value) || (typeof value === 'string' && value !== '');

const hasForeignCallField = (fields: JsonObject): boolean =>
  Object.keys(fields).some((key) => !API_NAMES.has(key) && CALL_NAME.test(key) && isFilled(fields[key]));

const isForeignKind = (kind: string): boolean => isCallKind(kind) && !isKnownBlockType(kind);

/** What a call and a result cannot do without, and how many of those a mere slip leaves in place. */
const ESSENTIALS = new Map([
  ['tool_use', { fields: ['id', 'name', 'input'], least: 2 }],
  ['tool_result', { fields: ['tool_use_id', 'content'], least: 1 }],
]);

/** It has the API's type, but says what matters in two or more fields of its own, as `id` and `output`. */
function isLookalike(block: JsonObject): boolean {
  const { fields = [], least = 0 } = ESSENTIALS.get(typeOf(block)) ?? {};
  if (fields.filter((field) => field in block).length >= least) return false;
  return Object.keys(block).filter((key) => key !== 'type' && !fields.includes(key)).length >= 2;
}

export function hasForeignCall(message: JsonObject): boolean {
  const isForeign = (block: JsonObject): boolean =>
    hasForeignCallField(block) || isForeignKind(typeOf(block)) || isLookalike(block);
  return (
    hasForeignCallField(message) ||
    (!hasRole(message) && isForeignKind(asString(message.role))) ||
    asList(message.content).map(asObject).some(isForeign)
  );
}

/** A response has an `id`, and an OpenAI message may have a `name`, but no API's message has both. */
const hasForeignField = (message: JsonObject): boolean =>
  (message.id != null && message.name != null) ||
  Object.keys(message).some((key) => !MESSAGE_FIELDS.has(key) && message[key] != null);

const hasRole = ({ role }: JsonObject): boolean => typeof role === 'string' && ROLES.has(role);

/** It has an API's role, and something said. */
export const looksLikeMessage = (value: JsonObject): boolean =>
  hasRole(value) && ('content' in value || 'tool_calls' in value);

/** A message that has nothing around it to vouch for it. */
export const isPlainMessage = (value: JsonObject): boolean =>
  looksLikeMessage(value) && !hasForeignCall(value) && !hasForeignField(value);

/** A stray field here and there is a fault. One on every message is how another program keeps them. */
function isHistory(list: readonly Json[]): boolean {
  const messages = list.filter(isObject);
  return (
    messages.some((message) => looksLikeMessage(message) && !hasForeignField(message)) &&
    !messages.some(hasForeignCall)
  );
}

/** Whether a body with `messages` was meant for an API. An output limit is the best sign of that. */
export function isMeantAsRequest(body: JsonObject): boolean {
  const { model, messages, max_tokens, max_completion_tokens, anthropic_version } = body;
  const hasModel = typeof model === 'string';
  const strays = Object.keys(body).filter((key) => !REQUEST_FIELDS.has(key)).length;
  const list = asList(messages);
  if ((max_tokens ?? max_completion_tokens ?? anthropic_version) !== undefined)
    return strays <= MOST_STRAYS || isHistory(list);
  if (strays > (hasModel ? 1 : 0)) return false;
  if (!hasModel) return isHistory(list);
  const objects = list.filter(isObject);
  return !objects.some(hasForeignCall) && (strays === 0 || isHistory(list));
}

/** The part of another program's record that a request could hold, if that is more than its messages. */
export function requestIn(record: JsonObject): JsonObject | undefined {
  if (!isHistory(asList(record.messages))) return undefined;
  return Object.fromEntries(Object.entries(record).filter(([key]) => REQUEST_FIELDS.has(key)));
}

function holdsAny(value: Json | undefined, isSought: (object: JsonObject) => boolean): boolean {
  if (isList(value)) return value.some((item) => holdsAny(item, isSought));
  return (
    isObject(value) && (isSought(value) || Object.values(value).some((item) => holdsAny(item, isSought)))
  );
}

const showsCall = (object: JsonObject): boolean =>
  [object.type, object.role, object.kind].some(isCallKind) ||
  Object.keys(object).some((key) => CALL_NAME.test(key) && isFilled(object[key]));

const showsSpeech = ({ role, content, parts }: JsonObject): boolean =>
  typeof role === 'string' && (content ?? parts) !== undefined;

/** Whether there is a call or a result anywhere in a value, under any program's names. */
export const holdsCall = (value: Json | undefined): boolean => holdsAny(value, showsCall);

export const holdsConversation = (value: Json | undefined): boolean =>
  holdsAny(value, (object) => showsCall(object) || showsSpeech(object));

export const firstOf = (list: Json | undefined): JsonObject => asObject(asList(list)[0]);

/** Formats that Loopstep does not read, where a file's first record makes them plain. */
const UNREAD_FORMATS: Readonly<Record<string, (record: JsonObject) => boolean>> = {
  'an Amp thread': (record) => 'nextMessageId' in record && 'messages' in record,
  'a Braintrust span': (record) => 'root_span_id' in record && 'span_attributes' in record,
  'a Continue session': ({ history }) => 'contextItems' in firstOf(history),
  'a GitHub Copilot chat': (record) => 'responderUsername' in record && 'requests' in record,
  'an ATIF trajectory': ({ schema_version }) => asString(schema_version).startsWith('ATIF'),
  'a SWE-agent trajectory': (record) => 'trajectory' in record && 'environment' in record,
  'an Inspect log': ({ eval: run }) => 'task_id' in asObject(run),
  'a Codex session': ({ type, payload }) => type === 'session_meta' && isObject(payload),
  'a Gemini request': ({ contents }) => 'parts' in firstOf(contents),
  'a Gemini CLI session': (record) => 'projectHash' in record && 'messages' in record,
  'a ChatGPT export': (record) => 'mapping' in record && 'current_node' in record,
  'a claude.ai export': (record) => 'chat_messages' in record,
  'an ESLint report': (record) => 'filePath' in record && 'errorCount' in record,
};

export const unreadFormatOf = (record: JsonObject): string | undefined =>
  Object.keys(UNREAD_FORMATS).find((name) => UNREAD_FORMATS[name]?.(record));
