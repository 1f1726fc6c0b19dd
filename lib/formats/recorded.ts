import type { LoggedExchange, Step } from '@/lib/conversation/builder/log';
import { outcomeOfBody, scrubbed } from '@/lib/conversation/recorder';
import type { Outcome } from '@/lib/conversation/tree';
import { withoutLongKeys, type Keys } from '@/lib/protocol/credentials';
import { STREAM_CUT } from '@/lib/protocol/failure';
import { asList, asObject, asString, isList, stringifyJson, writtenLike } from '@/lib/protocol/json';
import type { Json, JsonObject } from '@/lib/protocol/json';
import type { OnLoss } from '@/lib/protocol/openai';
import { requestWithoutSecrets } from './credentials';
import { present, type Dialect } from './dialects/dialect';
import { DIALECTS } from './dialects/list';
import { messages } from './dialects/messages';
import type { InputFile } from './importer';
import { checkValue } from './limits';

/** One exchange as a file holds it, in any API's dialect. Either side may be missing. */
export interface RecordedExchange extends Omit<LoggedExchange, 'request' | 'response' | 'fragments'> {
  readonly request?: JsonObject;
  readonly response?: Json;
  readonly events?: readonly JsonObject[];
  readonly status?: number;
  /** In place of the three above, where the file holds what the recorder made of them. */
  readonly outcome?: Outcome;
  /** The path of the request's URL. */
  readonly path?: string;
  /** Those that the file shows the request to have carried. They are taken out wherever they are quoted. */
  readonly keys?: Keys;
  /** Where the exchange ends in its file. */
  readonly line?: number;
}

const MODEL_IN_PATH = /\/models?\/([^/]+?)(?::\w+Predict|\/[\w-]+)$/;
const LOOP_GOES_ON = new Set(['tool_use', 'pause_turn', 'compaction']);

/** The endpoint is the best evidence, then the response. Nothing else sets a gateway's Claude apart from the API's. */
export function dialectOf({ path = '', request, response, events }: RecordedExchange): Dialect | undefined {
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

const lossesOf = (dialect: Dialect, file: InputFile): OnLoss =>
  dialect === messages ? () => {} : lossReporter(dialect.name, file);

/** A body that is not known to have been sent. It becomes a conversation without an exchange. */
export function addBody(file: InputFile, { request = {}, headers }: RecordedExchange, kind: string): void {
  const dialect = dialectOf({ request }) ?? messages;
  const body = requestWithoutSecrets(dialect.request(request, lossesOf(dialect, file)), file);
  const builder = file.begin(`${dialect.name} ${kind}`);
  if (dialect !== messages) builder.rebuilt = 'converted';
  const setup = builder.addSetup(body, headers);
  builder.addBranch({ name: 'main', head: builder.addHistory(asList(body.messages)), setup });
}

/** Files an exchange with the conversation that it belongs to. Gives its step where the loop must have gone on. */
export function addRecorded(file: InputFile, format: string, recorded: RecordedExchange): Step | undefined {
  const {
    request,
    response,
    events,
    sse,
    status,
    outcome: whole,
    path = '',
    line,
    follows,
    keys: sentKeys = [],
    ...details
  } = recorded;
  const dialect = dialectOf(recorded) ?? messages;
  const onLoss = lossesOf(dialect, file);
  const model = MODEL_IN_PATH.exec(path)?.[1]?.replace(/%3A/gi, ':');
  const keys = [...sentKeys];
  const listener = { note: file.note, onSecret: (secret: string) => keys.push(secret) };
  const converted = request && requestWithoutSecrets(dialect.request(request, onLoss), listener);
  checkValue(converted, line);
  const body = withoutLongKeys(converted, keys);
  const outcomes = whole
    ? [whole]
    : events
      ? streamOutcomes(dialect, events, sse, onLoss)
      : [
          outcomeOfBody(response, status, (fields) =>
            dialect.isResponse(fields) || isList(fields.content)
              ? dialect.response(fields, onLoss)
              : undefined,
          ),
        ];
  if (!body)
    file.note('Holds responses without their requests: the prompts, tools and results are not in it.');

  let open = follows ?? (asString(request?.previous_response_id) || undefined);
  let step: Step | undefined;
  for (const [index, outcome] of outcomes.entries()) {
    checkValue(outcome.response, line);
    noteBreak(outcome, file, line);
    const own = index === 0 ? body : undefined;
    const sent = own
      ? writtenLike(own, { ...(model && { model }), ...own })
      : present({ model: outcome.response?.model });
    // A literal that opens with a spread is slow in Node 20, for the reason that `TreeBuilder.addExchange` gives.
    const logged = {
      request: sent,
      follows: open,
      ...scrubbed(Object.assign({}, details, outcome), keys),
      ...(line && { line }),
      ...(!own && { inferred: true }),
    };
    step = file.log.add(logged, () => file.begin(format));
    if (dialect !== messages) step.builder.rebuilt = 'converted';
    open = step = LOOP_GOES_ON.has(asString(outcome.response?.stop_reason)) ? step : undefined;
  }
  return step;
}

/** A recording may hold several responses in a row. Each then gets its own part of the stream. */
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
