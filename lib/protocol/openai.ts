import { blocksOf, roleOf, textBlock, textOf, typeOf } from './blocks';
import { asList, asObject, asString, isList, isObject, tryParseJson, withFields } from './json';
import type { Json, JsonObject } from './json';

/** Told of each thing that has no place in a Messages request. */
export type OnLoss = (what: string) => void;

const ignore: OnLoss = () => {};
const DATA_URL = /^data:([^;,]+)(?:;[^,]*)?;base64,/;
const TOOL_CHOICES: Readonly<Record<string, string>> = { auto: 'auto', required: 'any', none: 'none' };

/** Chat Completions nests the function; Responses and the legacy `functions` list do not. */
export function isOpenAiTool(tool: Json | undefined): boolean {
  const { type, function: nested, parameters, input_schema } = asObject(tool);
  return type === 'function' || isObject(nested) || (parameters !== undefined && input_schema === undefined);
}

/** Any other tool is returned as it is. */
export function toolFromOpenAi(tool: Json): Json {
  if (!isOpenAiTool(tool)) return tool;
  const { type, function: nested, ...outer } = asObject(tool);
  const { name, description, parameters, strict, ...rest } = { ...outer, ...asObject(nested) };
  return withFields(
    {},
    {
      name,
      description: description ?? undefined,
      input_schema: parameters ?? { type: 'object', properties: {} },
      strict: strict === true || undefined,
      ...rest,
    },
  );
}

/** Any other choice is returned as it is. */
export function toolChoiceFromOpenAi(choice: Json): Json {
  if (typeof choice === 'string') {
    return Object.hasOwn(TOOL_CHOICES, choice) ? { type: TOOL_CHOICES[choice] } : choice;
  }
  const { type, name, function: nested } = asObject(choice);
  return type === 'function' ? { type: 'tool', name: asObject(nested).name ?? name } : choice;
}

/** Arguments that do not parse stay as their text: the fault is in the trace, and is shown. */
export function callFromOpenAi(call: Json): JsonObject {
  const { id, call_id, function: nested, custom, ...flat } = asObject(call);
  const { name, arguments: text, input } = { ...flat, ...asObject(nested ?? custom) };
  const parsed = typeof text === 'string' && text.trim() ? (tryParseJson(text) ?? text) : text || {};
  return { type: 'tool_use', id: call_id ?? id, name, input: typeof input === 'string' ? { input } : parsed };
}

/** The `source` of an image or a document at a URL, which may be a data URL. */
export function sourceOfUrl(url: string): JsonObject {
  const match = DATA_URL.exec(url);
  if (!match) return { type: 'url', url };
  return { type: 'base64', media_type: match[1], data: url.slice(match[0].length) };
}

/** A content part of Chat Completions or Responses. Any other block is returned as it is. */
export function blockFromOpenAi(part: Json): Json {
  const { text, refusal, image_url, file, ...flat } = asObject(part);
  const { file_data, file_url, file_id, filename } = { ...flat, ...asObject(file) };
  const url = asString(asObject(image_url).url ?? image_url ?? file_data ?? file_url);
  const source = (): JsonObject => (url ? sourceOfUrl(url) : { type: 'file', file_id });
  switch (typeOf(part)) {
    case 'input_text':
    case 'output_text':
      return textBlock(asString(text));
    case 'refusal':
      return textBlock(asString(refusal));
    case 'image_url':
    case 'input_image':
      return { type: 'image', source: source() };
    case 'file':
    case 'input_file':
      return withFields({ type: 'document', source: source() }, { title: filename ?? undefined });
    default:
      return part;
  }
}

export function contentFromOpenAi(content: Json | undefined): Json {
  return isList(content) ? content.map(blockFromOpenAi) : (content ?? '');
}

/** Whether a message has a role, field or part that only OpenAI knows. */
export function hasOpenAiShape(message: Json): boolean {
  const { role, tool_calls, tool_call_id, function_call, content } = asObject(message);
  if (role === 'tool' || role === 'function' || role === 'developer') return true;
  if ((tool_calls ?? tool_call_id ?? function_call) != null) return true;
  return asList(content).some((part) => blockFromOpenAi(part) !== part);
}

/** One message. A result becomes a user message of its own, and a developer message a system one. */
export function messageFromOpenAi(message: Json, onLoss: OnLoss = ignore): JsonObject {
  const { role, content, tool_calls, tool_call_id, function_call, refusal, name, ...rest } =
    asObject(message);
  for (const [key, value] of Object.entries(rest)) {
    if (value != null && !(isList(value) && value.length === 0)) onLoss(`the message field \`${key}\``);
  }
  if (role === 'tool' || role === 'function') {
    // A legacy function call has no id, and is answered by name.
    const id = tool_call_id ?? name;
    return {
      role: 'user',
      content: [{ type: 'tool_result', tool_use_id: id, content: contentFromOpenAi(content) }],
    };
  }
  if (name != null) onLoss('the message field `name`');
  const legacy = isObject(function_call) ? [{ id: function_call.name, ...function_call }] : [];
  const calls = [...asList(tool_calls), ...legacy].map(callFromOpenAi);
  const said = contentFromOpenAi(content || refusal);
  return {
    role: role === 'developer' ? 'system' : role,
    content: calls.length > 0 ? [...(said ? blocksOf({ content: said }) : []), ...calls] : said,
  };
}

const holdsOnlyResults = (message: Json | undefined): boolean =>
  roleOf(message) === 'user' &&
  blocksOf(message).length > 0 &&
  blocksOf(message).every((block) => typeOf(block) === 'tool_result');

/** Lifts the leading system messages out, and gathers each run of results in one message, as the API wants. */
export function arrangeMessages(converted: readonly Json[]): { system?: string; messages: Json[] } {
  const system: string[] = [];
  const messages: Json[] = [];
  let results: Json[] | undefined;
  for (const message of converted) {
    if (messages.length === 0 && roleOf(message) === 'system') {
      system.push(textOf(asObject(message).content));
    } else if (!holdsOnlyResults(message)) {
      results = undefined;
      messages.push(message);
    } else if (results) {
      results.push(...blocksOf(message));
    } else {
      results = [...blocksOf(message)];
      messages.push({ role: 'user', content: results });
    }
  }
  return { ...(system.length > 0 && { system: system.join('\n\n') }), messages };
}

/** A history, in which messages that have no OpenAI shape are passed on untouched. */
export function messagesFromOpenAi(
  messages: readonly Json[],
  onLoss?: OnLoss,
): { system?: string; messages: Json[] } {
  return arrangeMessages(
    messages.map((message) => (hasOpenAiShape(message) ? messageFromOpenAi(message, onLoss) : message)),
  );
}
