import { refusalOf } from '@/lib/contract/check';
import { pair } from '@/lib/conversation/history';
import type { Simulation } from '@/lib/conversation/simulation';
import { typeOf } from '@/lib/protocol/blocks';
import { errorBody } from '@/lib/protocol/failure';
import { asList, asObject, asString, type Json, type JsonObject } from '@/lib/protocol/json';
import { apiModelId, modelFacts, MODELS } from '@/lib/protocol/models';
import { SIMULATED } from '@/lib/protocol/simulated';
import { isCountable } from '@/lib/model/countable';
import { headersOf, HttpError, jsonResponse, messageResponse, serve, streamResponse } from '@/lib/model/http';
import type { Fetch, ModelSource } from '@/lib/model/source';
import { eventsOf, writeEvent } from '@/lib/model/sse';
import { yieldIfDue } from '@/lib/util/next-task';
import { hashOf } from './hash';
import { outputTokens, withinLimits, type ResponseDraft } from './limits';
import { offersOf } from './offers';
import { TODAY } from './quantities';
import { profileOf } from './relevance';
import { stage } from './staging';
import { Turn, usesContainer } from './turn';
import { inputTokens, inputUsage, readUpTo } from './usage';

export interface SimulatorOptions {
  readonly simulation?: Simulation;
  /** The delay between a stream's events. Without one, no timer is set. */
  readonly paceMs?: number;
  /** Limits the tools that it calls, for a program that will really run them. */
  readonly mayCall?: (definition: Json) => boolean;
  /** Opens each draft's text, for a program that has no other way to show who wrote it. */
  readonly label?: string;
}

/** A stand-in for the model. Its response depends only on the request and the `Simulation`. */
export function simulatorSource(
  { simulation }: { simulation?: Simulation } = {},
  paceMs?: number,
): ModelSource {
  return { kind: 'simulator', fetch: simulatorFetch({ simulation, paceMs }) };
}

/** Answers `POST /v1/messages`, `POST /v1/messages/count_tokens` and `GET /v1/models`. */
export function simulatorFetch(options: SimulatorOptions = {}): Fetch {
  return serve(async (body, request) => {
    const id = `req_${SIMULATED}_${hashOf([asList(body.messages).length, asList(body.messages).slice(-2)])}`;
    try {
      const response = await route(body, request, options);
      response.headers.set('request-id', id);
      return response;
    } catch (error) {
      if (!(error instanceof HttpError)) throw error;
      const refusal = { ...asObject(errorBody(error.status, error.message)), request_id: id };
      return jsonResponse(refusal, error.status, { ...error.headers, 'request-id': id });
    }
  });
}

async function route(body: JsonObject, request: Request, options: SimulatorOptions): Promise<Response> {
  const asked = `${request.method} ${new URL(request.url).pathname}`;
  if (asked === 'GET /v1/models') return jsonResponse(MODEL_PAGE);
  if (asked.startsWith(ONE_MODEL)) return jsonResponse(describeModel(asked.slice(ONE_MODEL.length)));
  if (asked === 'POST /v1/messages/count_tokens') return jsonResponse(tokenCount(body));
  if (asked !== 'POST /v1/messages') throw new HttpError(404, `The simulator does not answer ${asked}.`);
  const refusal = refusalOf(body, headersOf(request));
  if (refusal) throw new HttpError(refusal.status, refusal.message);
  await readAhead(body);
  request.signal.throwIfAborted();
  return respond(body, options, request.signal);
}

const MESSAGES_AT_ONCE = 2000;

/** What is learnt of each tool and message is kept, so only a first request has much to do here. */
async function readAhead(body: JsonObject): Promise<void> {
  const history = pair(asList(body.messages));
  for (const offer of offersOf(asList(body.tools), history)) {
    profileOf(offer);
    await yieldIfDue();
  }
  for (let length = MESSAGES_AT_ONCE; length < history.messages.length; length += MESSAGES_AT_ONCE) {
    readUpTo(body, history, length);
    await yieldIfDue();
  }
}

function tokenCount(body: JsonObject): JsonObject {
  const refused = asList(body.tools).filter((tool) => !isCountable(tool));
  if (refused.length === 0) return { input_tokens: inputTokens(body, pair(asList(body.messages))) };
  throw new HttpError(
    400,
    `count_tokens takes no server tools, and was given ${refused.map(typeOf).join(', ')}.`,
  );
}

function respond(body: JsonObject, options: SimulatorOptions, signal: AbortSignal): Response {
  const { simulation = {}, paceMs, mayCall = () => true } = options;
  const turn = new Turn(body, asList(body.tools).filter(mayCall), simulation);
  const draft = withinLimits(labelled(stage(simulation.next, turn), body, options.label), body);
  const response = envelope(turn, draft);
  const pace = { paceMs, signal };
  if (simulation.next !== 'stream_error' && simulation.next !== 'stream_dropped') {
    return messageResponse(body, response, draft.fragments, pace);
  }
  const events = eventsOf(response, draft.fragments);
  const sent = events.slice(0, Math.ceil(events.length / 2));
  if (simulation.next === 'stream_error') sent.push(asObject(errorBody(529, 'Overloaded (simulated).')));
  return streamResponse(sent.map(writeEvent), pace);
}

/** Structured output goes without, since it must stay JSON. */
function labelled(draft: ResponseDraft, body: JsonObject, label?: string): ResponseDraft {
  const first = draft.content.find((block) => block.type === 'text');
  if (!label || !first || asObject(body.output_config).format) return draft;
  const opened = { ...first, text: label + asString(first.text) };
  return { ...draft, content: draft.content.map((block) => (block === first ? opened : block)) };
}

function envelope(turn: Turn, { content, stopReason, stopSequence, stopDetails }: ResponseDraft): JsonObject {
  const { body } = turn;
  const count = (type: string): number => content.filter((block) => block.type === type).length;
  const container = asObject(body.container).id ?? body.container;
  return {
    id: turn.token('msg_'),
    type: 'message',
    role: 'assistant',
    model: body.model,
    content,
    stop_reason: stopReason,
    stop_sequence: stopSequence ?? null,
    stop_details: stopDetails ?? null,
    container: usesContainer(content)
      ? {
          id: typeof container === 'string' ? container : turn.token('container_'),
          expires_at: `${TODAY}T10:00:00Z`,
        }
      : null,
    usage: {
      ...inputUsage(body, turn.history),
      output_tokens: outputTokens(content),
      server_tool_use: {
        web_search_requests: count('web_search_tool_result'),
        web_fetch_requests: count('web_fetch_tool_result'),
      },
    },
  };
}

const ONE_MODEL = 'GET /v1/models/';

/** Takes a dated snapshot's id too, but not a cloud platform's. */
function describeModel(id: string): JsonObject {
  const facts = modelFacts(id);
  if (!facts || apiModelId(id) !== id) throw new HttpError(404, `model: ${id}`);
  return {
    type: 'model',
    id,
    display_name: `${facts.id} (simulated, not Claude)`,
    created_at: `${TODAY}T00:00:00Z`,
    max_input_tokens: facts.contextWindow,
    max_tokens: facts.maxOutput,
    capabilities: null,
  };
}

const LISTED_MODELS = Object.keys(MODELS).map(describeModel);
const MODEL_PAGE = {
  data: LISTED_MODELS,
  has_more: false,
  first_id: LISTED_MODELS[0]?.id,
  last_id: LISTED_MODELS.at(-1)?.id,
};
