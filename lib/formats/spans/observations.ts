import type { Step } from '@/lib/conversation/builder/log';
import { blocksOf, isBlock, roleOf } from '@/lib/protocol/blocks';
import {
  asList,
  asObject,
  asString,
  isList,
  isObject,
  sameJson,
  type Json,
  type JsonObject,
} from '@/lib/protocol/json';
import { arrangeMessages, toolChoiceFromOpenAi, type OnLoss } from '@/lib/protocol/openai';
import { dialectOf, lossReporter } from '../recorded';
import { requestWithoutSecrets } from '../credentials';
import { convertedResponse, present, reportLost, stopReasonFor } from '../dialects/dialect';
import { isResponsesItem } from '../dialects/openai-responses';
import type { InputFile } from '../importer';
import { withReprsRead } from '../reprs';
import { LoggedMessages, resultContent, toolOfLogged, unpack } from './logged-messages';

/** A call of a model or a run of a tool, as any tracer saw it. */
export interface Observation {
  readonly kind: 'model' | 'tool';
  readonly file: InputFile;
  readonly trace: string;
  readonly id: string;
  readonly parentId: string;
  /** Milliseconds since the epoch. */
  readonly start?: number;
  readonly end?: number;
  /** Messages or a whole body; for a tool, its arguments and its result. */
  readonly input?: Json;
  readonly output?: Json;
  readonly error?: { readonly message: string; readonly type?: string; readonly status?: number };
  /** `model`, `system`, `tools` and other parameters of the request; for a tool, its `name` and the call's `id`. */
  readonly params: JsonObject;
  /** `id`, `model`, `stop_reason` and `usage`. */
  readonly response?: JsonObject;
}

/** A loop, as it stands after one call of the model. */
interface Loop {
  readonly step: Step;
  /** The calls that still lack a result. */
  open: readonly JsonObject[];
  /** The results that tool spans have given. */
  readonly results: JsonObject[];
}

const isLoggedMessage = (value: Json | undefined): boolean => {
  const { role, message, kwargs, type, content } = asObject(value);
  return (
    Boolean(role ?? message ?? kwargs) ||
    isResponsesItem(value ?? null) ||
    (content !== undefined && /^(?:human|ai|system|tool)$/.test(asString(type)))
  );
};

/** LangChain's integrations list each definition as a message of the role `tool`. */
const isDefinition = (message: Json): boolean => {
  const { role, content, tool_call_id } = asObject(message);
  const { function: nested, input_schema } = asObject(content);
  return role === 'tool' && tool_call_id === undefined && (nested ?? input_schema) !== undefined;
};

function messagesIn(value: Json | undefined, role: string): readonly Json[] {
  const { messages, input, prompt, choices, output } = asObject(value);
  const inner =
    messages ?? choices ?? (isLoggedMessage(value) ? value : (input ?? prompt ?? output ?? value));
  if (typeof inner === 'string') return inner ? [{ role, content: inner }] : [];
  const list = isList(inner) ? inner.flat() : [inner ?? null];
  if (list.some(isLoggedMessage)) return list;
  return isList(inner) && inner.length > 0 ? [{ role, content: inner }] : [];
}

/** Puts the observations of model calls and tool runs together as conversations. */
export async function addObservations(observations: readonly Observation[], format: string): Promise<void> {
  const calls = observations.filter(
    ({ kind, input, output }) => kind === 'tool' || (input ?? output) != null,
  );
  // A framework's span around an SDK's span tells of the same call twice.
  const wrappers = new Set(
    calls.filter(({ kind }) => kind === 'model').map(({ trace, parentId }) => trace + parentId),
  );
  const byTrace = new Map<string, Loop>();
  // Without a context manager, every span is a trace of its own.
  const byCallId = new Map<Json | undefined, Loop>();
  const converters = new Map<InputFile, LoggedMessages>();
  const loops: Loop[] = [];
  for (const observation of calls.toSorted((a, b) => (a.start ?? 0) - (b.start ?? 0))) {
    const { kind, trace, id, file, params, error } = observation;
    const converter = converters.get(file) ?? new LoggedMessages(lossReporter(format, file));
    converters.set(file, converter);
    if (kind === 'tool') {
      if (error && params.id) converter.failedCalls.add(params.id);
      addToolRun(observation, byCallId.get(params.id) ?? byTrace.get(trace));
    } else if (!id || !wrappers.has(trace + id)) {
      const request = requestOf(await withReprsRead(unpack(observation.input), file), params, converter);
      const messages = asList(request.messages);
      const [first] = blocksOf(messages[0]);
      // Some tracers, and APIs that keep the history, show only what is new in each request.
      const isPartial = messages.length === 0 || isBlock(first, 'tool_result');
      const before = isPartial
        ? (byCallId.get(asObject(first).tool_use_id) ?? byTrace.get(trace))
        : undefined;
      const loop = addModelCall(observation, request, responseOf(observation, converter), before, format);
      loops.push(loop);
      byTrace.set(trace, loop);
      for (const call of loop.open) if (call.id) byCallId.set(call.id, loop);
    }
  }
  // No later request shows the results that ended a loop.
  for (const { step, results } of loops) {
    const { builder, branch, end } = step;
    if (results.length === 0 || builder.branches[branch]?.head !== end) continue;
    builder.changeBranch(branch, { head: builder.addHistory([{ role: 'user', content: results }], end) });
  }
}

/** Without an id, a run answers the waiting call with its name and, among several, its arguments. */
function addToolRun({ params, input, output, error }: Observation, loop: Loop | undefined): void {
  if (!loop) return;
  const named = loop.open.filter((call) => (params.id ? call.id === params.id : call.name === params.name));
  const args = unpack(input);
  const call =
    named.find((one) => sameJson(one.input, args) || sameJson(one.input, asObject(args).input)) ?? named[0];
  if (!call || (output == null && !error)) return;
  loop.open = loop.open.filter((other) => other !== call);
  const content = resultContent(isBlockText(output) ? unpack(output) : (output ?? error?.message));
  loop.results.push(present({ type: 'tool_result', tool_use_id: call.id, content, is_error: error && true }));
}

const isBlockText = (output: Json | undefined): boolean =>
  typeof unpack(output) === 'string' || isList(resultContent(unpack(output)));

function addModelCall(
  { file, start, end, error }: Observation,
  request: JsonObject,
  response: JsonObject | undefined,
  before: Loop | undefined,
  format: string,
): Loop {
  const isUnseen = before !== undefined && asList(request.messages).length === 0;
  if (isUnseen)
    file.note(
      'Some requests are not in the trace, and were pieced together from its responses and tool spans.',
    );
  const results = isUnseen &&
    before.results.length > 0 && { messages: [{ role: 'user', content: before.results }] };
  const step = file.log.add(
    {
      request: requestWithoutSecrets({ ...request, ...results }, file),
      response,
      failure: error && { ...error, type: error.type ?? 'api_error' },
      follows: before?.step,
      inferred: true,
      startedAt: start,
      durationMs: start && end ? end - start : undefined,
    },
    () => file.begin(format),
  );
  step.builder.rebuilt = 'converted';
  const made = blocksOf(response)
    .filter((block) => isBlock(block, 'tool_use'))
    .map(asObject);
  return { step, open: isUnseen ? [...before.open, ...made] : made, results: [] };
}

const MESSAGES_PARAMETER =
  /^(?:model|max_tokens|temperature|top_[pk]|stop_sequences|thinking|output_config|context_management|mcp_servers|container|cache_control)$/;

/** Tracers mix the request's parameters with their framework's own. */
function parametersOf({ tool_choice, instructions, ...logged }: JsonObject, onLoss: OnLoss): JsonObject {
  const fields = Object.entries(logged);
  reportLost(Object.fromEntries(fields.filter(([name]) => !MESSAGES_PARAMETER.test(name))), onLoss);
  return {
    ...Object.fromEntries(
      fields.filter(([name]) => MESSAGES_PARAMETER.test(name)).map(([name, value]) => [name, unpack(value)]),
    ),
    tool_choice: tool_choice && toolChoiceFromOpenAi(unpack(tool_choice) ?? null),
  };
}

function requestOf(input: Json | undefined, params: JsonObject, converter: LoggedMessages): JsonObject {
  const body = asObject(input);
  const logged = messagesIn(input, 'user');
  // A tracer's input is the request's body only where it names the model.
  const {
    messages,
    input: items,
    ...sent
  }: JsonObject = { ...(body.model !== undefined && body), ...params };
  const { system: instructions = body.system ?? body.instructions, tools = body.tools, ...others } = sent;
  const definitions = [
    ...asList(unpack(tools)),
    ...logged.filter(isDefinition).map((message) => asObject(message).content ?? null),
  ];
  const prompt = converter.blocks(isList(unpack(instructions)) ? unpack(instructions) : instructions);
  const converted = converter.read(logged.filter((message) => !isDefinition(message)));
  return present({
    max_tokens: body.max_tokens,
    ...parametersOf(others, converter.onLoss),
    tools: definitions.length > 0 ? definitions.map(toolOfLogged) : undefined,
    ...arrangeMessages(prompt.length > 0 ? [{ role: 'system', content: prompt }, ...converted] : converted),
  });
}

function responseOf(
  { output, response = {} }: Observation,
  converter: LoggedMessages,
): JsonObject | undefined {
  const body = unpack(output);
  const dialect = isObject(body) ? dialectOf({ response: body }) : undefined;
  if (dialect) return dialect.response(asObject(body), converter.onLoss);
  const logged = messagesIn(body, 'assistant');
  if (logged.length === 0 && !response.stop_reason) return undefined;
  const content = converter
    .read(logged)
    .filter((message) => roleOf(message) === 'assistant')
    .flatMap(blocksOf);
  const reason = response.stop_reason ?? asObject(logged.at(-1)).finish_reason;
  return convertedResponse({ ...response, content, stop_reason: stopReasonFor(reason, content) });
}
