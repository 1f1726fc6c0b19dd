import {
  asList,
  asNumber,
  asObject,
  asString,
  isList,
  isObject,
  type Json,
  type JsonObject,
} from '@/lib/protocol/json';
import { dialectOf } from '../recorded';
import { present, usageFromTotals } from '../dialects/dialect';
import type { Reader, InputFile } from '../importer';
import { Attributes, plainValue } from '../spans/attributes';
import { unpack } from '../spans/logged-messages';
import { addObservations, type Observation } from '../spans/observations';

const FORMAT = 'OpenTelemetry spans';
const CONTAINER =
  /^(?:batches|spans|log_?records|(?:resource|scope|instrumentation_?library)_?(?:spans|logs))$/i;
const MESSAGE_EVENT = /^gen_ai\.(system|user|assistant|tool)\.message$/;
const AGENT_KINDS =
  /^(?:invoke_agent|create_agent|invoke_workflow|embeddings|agent|chain|retriever|embedding|unknown)$/i;

function* spansIn(value: JsonObject): Generator<JsonObject> {
  const lists = Object.entries(value).filter(([key, list]) => CONTAINER.test(key) && isList(list));
  if (lists.length === 0) yield value;
  for (const [, list] of lists) for (const item of asList(list)) yield* spansIn(asObject(item));
}

/** Exporters write a date, `[seconds, nanoseconds]`, or a count of nanoseconds, microseconds or milliseconds. */
function millisecondsOf(time: Json | undefined): number | undefined {
  if (isList(time)) return asNumber(time[0]) * 1e3 + asNumber(time[1]) / 1e6;
  const count = Number(time);
  return (
    (count > 1e17 ? count / 1e6 : count > 1e14 ? count / 1e3 : count) ||
    Date.parse(asString(time)) ||
    undefined
  );
}

function idsOf(span: JsonObject): Pick<Observation, 'trace' | 'id' | 'parentId'> {
  const ids = { ...span, ...asObject(span.context ?? span._spanContext) };
  const parent = asObject(span.parentSpanContext ?? asList(span.references)[0]);
  return {
    trace: asString(ids.traceId ?? ids.trace_id ?? ids.traceID ?? span['context.trace_id']),
    id: asString(ids.spanId ?? ids.span_id ?? ids.spanID ?? span['context.span_id'] ?? span.id),
    parentId: asString(
      span.parentSpanId ??
        span.parent_span_id ??
        span.parent_id ??
        span.parentId ??
        parent.spanId ??
        parent.spanID,
    ),
  };
}

/** Phoenix's tables have a column for each attribute. */
const attributesOf = (span: JsonObject): Attributes =>
  new Attributes(span.attributes ?? span.tags ?? new Attributes(span).get('attributes'));

/** Earlier GenAI conventions put each message in an event or a log record, and later ones the whole history. */
function contentOfEvents(events: readonly JsonObject[]): { input?: Json; output?: Json } {
  const [input, output]: [Json[], Json[]] = [[], []];
  for (const event of events) {
    const attributes = attributesOf(event);
    const whole = attributes.get('gen_ai.input.messages', 'gen_ai.prompt');
    const completion = attributes.get('gen_ai.output.messages', 'gen_ai.completion');
    input.push(...asList(unpack(whole)));
    output.push(...asList(unpack(completion)));
    const name = asString(event.name ?? event.eventName ?? attributes.get('event.name'));
    const field = (key: string): Json | undefined => attributes.get(key);
    const fields = {
      content: field('content'),
      id: field('id'),
      tool_calls: field('tool_calls'),
      message: field('message'),
    };
    const body = present({
      ...fields,
      ...asObject(unpack(plainValue(event.body) ?? field('gen_ai.event.content'))),
    });
    const role = MESSAGE_EVENT.exec(name)?.[1];
    if (role) input.push({ role, ...body });
    else if (name === 'gen_ai.choice') {
      const message = unpack(body.message);
      output.push({ ...body, message: isObject(message) ? message : { content: body.message } });
    }
  }
  return present({
    input: input.length > 0 ? input : undefined,
    output: output.length > 0 ? output : undefined,
  });
}

function errorOf(
  span: JsonObject,
  attributes: Attributes,
  events: readonly JsonObject[],
): Observation['error'] {
  const { code, status_code, message, description } = asObject(span.status);
  const state = code ?? status_code ?? span.status_code ?? attributes.get('otel.status_code');
  if (state !== 2 && !asString(state).endsWith('ERROR')) return undefined;
  const thrown = events.map((event) => attributesOf(event).get('exception.message')).find(Boolean);
  return {
    message:
      asString(message ?? description ?? span.status_message) ||
      asString(thrown ?? attributes.get('otel.status_description', 'error')) ||
      'The span does not say why.',
    type: asString(attributes.get('error.type')) || undefined,
    status: Number(attributes.get('http.response.status_code')) || undefined,
  };
}

function observationOf(
  span: JsonObject,
  logs: readonly JsonObject[],
  file: InputFile,
): Observation | undefined {
  const attributes = attributesOf(span);
  const get = attributes.get.bind(attributes);
  const events = [...asList(span.events).map(asObject), ...logs];
  const common = {
    ...idsOf(span),
    file,
    start: millisecondsOf(
      span.startTimeUnixNano ??
        span.start_time_unix_nano ??
        span.start_time ??
        span.startTime ??
        span.timestamp ??
        span.timeUnixNano,
    ),
    end: millisecondsOf(span.endTimeUnixNano ?? span.end_time_unix_nano ?? span.end_time ?? span.endTime),
    error: errorOf(span, attributes, events),
  };
  const kind = asString(get('openinference.span.kind', 'gen_ai.operation.name') ?? span.span_kind);
  if (kind === 'TOOL' || kind === 'execute_tool') {
    return {
      ...common,
      kind: 'tool',
      params: {
        id: get('gen_ai.tool.call.id', 'tool_call.id', 'tool.id'),
        name: get('gen_ai.tool.name', 'tool.name') ?? span.name,
      },
      input: get('gen_ai.tool.call.arguments', 'input.value'),
      output: get('gen_ai.tool.call.result', 'anthropic.tool_result.content', 'output.value'),
    };
  }
  if (AGENT_KINDS.test(kind)) return undefined;
  if (get('anthropic.content.truncated'))
    file.note('The SDK cut the content of some spans to fit its size limit.');

  // OpenInference keeps the bodies as well, which hold more than its own attributes do.
  const [sent, received] = kind === 'LLM' ? [unpack(get('input.value')), unpack(get('output.value'))] : [];
  const isBody = asList(asObject(sent).messages).some((message) => asObject(message).role);
  const invocation = asObject(unpack(get('llm.invocation_parameters')));
  const logged = contentOfEvents(events);
  const reasons = unpack(
    get('anthropic.message.stop_reason', 'gen_ai.response.finish_reasons', 'llm.finish_reason'),
  );
  return {
    ...common,
    kind: 'model',
    input: isBody
      ? sent
      : (get('gen_ai.input.messages', 'llm.input_messages', 'ai.prompt.messages', 'gen_ai.prompt') ??
        logged.input ??
        sent),
    output: dialectOf({ response: received })
      ? received
      : (get('gen_ai.output.messages', 'llm.output_messages', 'gen_ai.completion') ??
        logged.output ??
        received),
    params: present({
      ...invocation,
      model: get('gen_ai.request.model', 'llm.model_name') ?? invocation.model,
      max_tokens: Number(get('gen_ai.request.max_tokens') ?? invocation.max_tokens) || undefined,
      temperature: get('gen_ai.request.temperature') ?? invocation.temperature,
      top_p: get('gen_ai.request.top_p') ?? invocation.top_p,
      top_k: get('gen_ai.request.top_k') ?? invocation.top_k,
      stop_sequences: get('gen_ai.request.stop_sequences') ?? invocation.stop_sequences,
      system: get('gen_ai.system_instructions') ?? invocation.system,
      tools:
        get('gen_ai.tool.definitions', 'llm.tools', 'llm.request.functions', 'ai.prompt.tools') ??
        invocation.tools,
    }),
    response: {
      id: get('gen_ai.response.id'),
      model: get('gen_ai.response.model', 'gen_ai.request.model', 'llm.model_name'),
      stop_reason: isList(reasons) ? reasons[0] : reasons,
      usage: usageFromTotals(
        get('gen_ai.usage.input_tokens', 'gen_ai.usage.prompt_tokens', 'llm.token_count.prompt'),
        get('gen_ai.usage.output_tokens', 'gen_ai.usage.completion_tokens', 'llm.token_count.completion'),
        get(
          'gen_ai.usage.cache_read.input_tokens',
          'gen_ai.usage.cache_read_input_tokens',
          'llm.token_count.prompt_details.cache_read',
        ),
        get(
          'gen_ai.usage.cache_write.input_tokens',
          'gen_ai.usage.cache_creation.input_tokens',
          'gen_ai.usage.cache_creation_input_tokens',
          'llm.token_count.prompt_details.cache_write',
        ),
      ),
    },
  };
}

/** GenAI and OpenInference spans, as OTLP JSON or as Tempo, Jaeger, Zipkin, Phoenix and console exporters write them. */
export default (): Reader => {
  const spans: { span: JsonObject; file: InputFile }[] = [];
  /** By the id of their span. */
  const logs = new Map<string, { records: JsonObject[]; file: InputFile }>();
  return {
    read({ value, file }) {
      for (const span of spansIn(value)) {
        if ((span.name ?? span.operationName) !== undefined) spans.push({ span, file });
        else if (!logs.get(idsOf(span).id)?.records.push(span))
          logs.set(idsOf(span).id, { records: [span], file });
      }
    },
    end() {
      const ids = new Set(spans.map(({ span }) => idsOf(span).id));
      // Log records may be exported without their spans.
      const orphans = [...logs]
        .filter(([id]) => !ids.has(id))
        .map(([, { records, file }]) => ({ span: { ...records[0], attributes: [] }, file }));
      const observations = [...spans, ...orphans].flatMap(
        ({ span, file }) => observationOf(span, logs.get(idsOf(span).id)?.records ?? [], file) ?? [],
      );
      if (!observations.some(({ kind, input, output }) => kind === 'model' && (input ?? output) != null)) {
        spans[0]?.file.note(
          "No span holds messages. Turn on content capture; in the Anthropic SDK that is `openTelemetry: { traces: { contentMode: 'content' } }`.",
        );
      }
      return addObservations(observations, FORMAT);
    },
  };
};
