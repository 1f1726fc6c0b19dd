import type { LoggedExchange, Step } from '@/lib/conversation/builder/log';
import type { Outcome } from '@/lib/conversation/tree';
import { failureFrom } from '@/lib/protocol/failure';
import { asList, asObject, asString, isList, isObject, stringifyJson } from '@/lib/protocol/json';
import type { Json, JsonObject } from '@/lib/protocol/json';
import type { OnLoss } from '@/lib/protocol/openai';
import { requestWithoutSecrets } from './credentials';
import { present, STREAM_CUT, type Dialect } from './dialects/dialect';
import { DIALECTS } from './dialects/list';
import { messages } from './dialects/messages';
import type { InputFile } from './importer';
import { checkDepth } from './limits';

/** One exchange as a file holds it, in any API's dialect. Either side may be missing. */
export interface Capture extends Omit<LoggedExchange, 'request' | 'response' | 'fragments'> {
  readonly request?: JsonObject;
  readonly response?: Json;
  readonly events?: readonly JsonObject[];
  readonly status?: number;
  /** The path of the request's URL. */
  readonly path?: string;
  /** Where the exchange ends in its file. */
  readonly line?: number;
}

const MODEL_IN_PATH = /\/models?\/([^/]+?)(?::\w+Predict|\/[\w-]+)$/;
const LOOP_GOES_ON = new Set(['tool_use', 'pause_turn', 'compaction']);

export const isErrorBody = (body: JsonObject): boolean =>
  isObject(body.error) && (body.type === 'error' || typeof body.error.message === 'string');

/** The endpoint is the best evidence, then the response. Nothing else sets a gateway's Claude apart from the API's. */
export function dialectOf({ path = '', request, response, events }: Capture): Dialect | undefined {
  return (
    DIALECTS.find((dialect) => dialect.endpoint.test(path)) ??
    DIALECTS.find(
      (dialect) => dialect.isResponse(asObject(response)) || events?.some((event) => dialect.isEvent(event)),
    ) ??
    DIALECTS.find((dialect) => request && dialect.isRequest(request))
  );
}

export function lossReporter(from: string, { note }: InputFile): OnLoss {
  note(`Converted from ${from}.`);
  return (what) => note(`Did not carry over: ${what}.`);
}

const lossesOf = (dialect: Dialect, source: InputFile): OnLoss =>
  dialect === messages ? () => {} : lossReporter(dialect.name, source);

/** A body that is not known to have been sent. It becomes a conversation without an exchange. */
export function addBody(source: InputFile, { request = {}, headers }: Capture, kind: string): void {
  const dialect = dialectOf({ request }) ?? messages;
  const body = requestWithoutSecrets(dialect.request(request, lossesOf(dialect, source)), source);
  const builder = source.begin(`${dialect.name} ${kind}`);
  const setup = builder.addSetup(body, headers);
  builder.addBranch({ name: 'main', head: builder.addHistory(asList(body.messages)), setup });
}

/** Files an exchange with the conversation that it belongs to. Gives its step where the loop must have gone on. */
export function addCapture(source: InputFile, format: string, capture: Capture): Step | undefined {
  const { request, response, events, status, path = '', line, follows, ...details } = capture;
  const dialect = dialectOf(capture) ?? messages;
  const onLoss = lossesOf(dialect, source);
  const model = MODEL_IN_PATH.exec(path)?.[1]?.replace(/%3A/gi, ':');
  const body = request && requestWithoutSecrets(dialect.request(request, onLoss), source);
  const outcomes = events
    ? streamOutcomes(dialect, events, details.sse, onLoss)
    : [outcomeOf(dialect, capture, onLoss)];
  if (!body)
    source.note('Holds responses without their requests: the prompts, tools and results are not in it.');

  let open = follows ?? (asString(request?.previous_response_id) || undefined);
  let step: Step | undefined;
  for (const [index, outcome] of outcomes.entries()) {
    checkDepth(outcome.response, line);
    checkDepth(body, line);
    noteBreak(outcome, source, line);
    const own = index === 0 ? body : undefined;
    const sent = own ? { ...(model && { model }), ...own } : present({ model: outcome.response?.model });
    const logged = { ...details, ...outcome, request: sent, follows: open, ...(!own && { inferred: true }) };
    step = source.log.add(logged, () => source.begin(format));
    open = step = LOOP_GOES_ON.has(asString(outcome.response?.stop_reason)) ? step : undefined;
  }
  return step;
}

function outcomeOf(dialect: Dialect, { response, status }: Capture, onLoss: OnLoss): Outcome {
  const body = asObject(response);
  if ((status ?? 0) >= 400) return { failure: failureFrom(response, status) };
  if (isErrorBody(body)) {
    return {
      failure: failureFrom(body, asObject(body.error).type === 'invalid_request_error' ? 400 : undefined),
    };
  }
  if (response == null) return {};
  if (dialect.isResponse(body) || isList(body.content)) return { response: dialect.response(body, onLoss) };
  const message = `The recorded response is not one of ${dialect.name}, or is cut off.`;
  return { failure: { type: 'api_error', message, status, body: response } };
}

/** A capture may hold several responses in a row. Each then gets its own part of the stream. */
function streamOutcomes(
  dialect: Dialect,
  events: readonly JsonObject[],
  sse: string | undefined,
  onLoss: OnLoss,
): Outcome[] {
  const runs: JsonObject[][] = [];
  for (const event of events) {
    const run = runs.at(-1);
    if (run && !dialect.opensResponse(event, run[0] ?? {})) run.push(event);
    else runs.push([event]);
  }
  if (runs.length === 0) return [{ failure: STREAM_CUT }];
  const textOfRun = (run: readonly JsonObject[]): string =>
    (runs.length === 1 && sse) ||
    run.map((event) => `event: ${asString(event.type)}\ndata: ${stringifyJson(event)}\n\n`).join('');
  return runs.map((run) => ({
    ...dialect.stream(run, onLoss),
    sse: dialect === messages ? textOfRun(run) : undefined,
  }));
}

function noteBreak({ failure, fragments = {}, response }: Outcome, { note }: InputFile, line?: number): void {
  const where = line === undefined ? '' : ` at line ${line}`;
  if (failure === STREAM_CUT)
    note(`A stream breaks off${where}, after ${asList(response?.content).length} block(s) had begun.`);
  for (const [index, fragment] of Object.entries(fragments)) {
    const { id } = asObject(asList(response?.content)[Number(index)]);
    note(
      `The input of call ${asString(id)} is cut off after ${fragment.length} characters, so its \`input\` is empty.`,
    );
  }
}
