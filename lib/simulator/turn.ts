import { pair } from '@/lib/conversation/history';
import type { Move, PlannedCall, Simulation } from '@/lib/conversation/simulation';
import { callerIdOf, isBlock, isThinking, textBlock } from '@/lib/protocol/blocks';
import { asList, asObject, asString, isObject, stringifyJson } from '@/lib/protocol/json';
import type { Json, JsonObject } from '@/lib/protocol/json';
import { modelFacts } from '@/lib/protocol/models';
import { Pairing, type Call } from '@/lib/protocol/pairing';
import { memoByPrefix } from '@/lib/protocol/prefix';
import { SIMULATED } from '@/lib/protocol/simulated';
import { HttpError } from '@/lib/model/http';
import { answer, citationsOf } from './answer';
import { hashOf } from './hash';
import { bestSteps, improvise, waitForResults } from './improvise';
import type { ResponseDraft } from './limits';
import { offerFor, offersOf } from './offers';
import { stepsFor, type Context } from './plan';
import { scriptedFinding, scriptedMove } from './script';
import { serverResult } from './server-tools';
import { resultText, situationOf } from './situation';
import { prefixStamp } from './usage';

/** The API's own limit on the server's loop. */
const SERVER_ITERATIONS = 10;

/** Writes one response: a move at a time, running server tools between moves as the API's own loop does. */
export class Turn {
  readonly #content: JsonObject[] = [];
  readonly history: Pairing;
  readonly #digest: string;
  readonly #stamp: string;
  readonly #choice: JsonObject;
  /** Both take in the content so far, and are worked out when first needed. */
  #known: { pairing?: Pairing; context?: Context };

  /** `tools` are those of the request that may be called. */
  constructor(
    readonly body: JsonObject,
    readonly tools: readonly Json[],
    readonly simulation: Simulation,
  ) {
    const messages = asList(body.messages);
    this.history = pair(messages);
    this.#known = { pairing: this.history };
    this.#digest = hashOf([simulation.seed, messages.length, messages.slice(-2)]);
    this.#stamp = prefixStamp(body, this.history);
    this.#choice = asObject(body.tool_choice);
    // What a pause, a mixed turn or suspended code left open runs before the model writes anything.
    this.#runServerCalls(
      serverCallsIn(this.history).filter((call) => this.history.resultsOf(call).length === 0),
    );
  }

  get #pairing(): Pairing {
    const { history } = this;
    return (this.#known.pairing ??= new Pairing(
      [...history.messages, { role: 'assistant', content: [...this.#content] }],
      history,
    ));
  }

  get context(): Context {
    return (this.#known.context ??= {
      situation: situationOf(this.#pairing),
      offers: this.#choice.type === 'none' ? [] : offersOf(this.tools, this.#pairing),
      seed: this.simulation.seed ?? 0,
    });
  }

  get content(): readonly JsonObject[] {
    return this.#content;
  }

  /** An opaque value for this response, marked as simulated. */
  token(prefix = ''): string {
    return `${prefix}${SIMULATED}_${this.#digest}${this.#content.length}`;
  }

  /** Plays the given moves, then its own, until the turn ends or needs the client. */
  play(given: readonly Move[] = []): ResponseDraft {
    for (let iteration = 1; ; iteration++) {
      const { context } = this;
      const chosen = given[iteration - 1] ?? this.#nextMove(context);
      const move = iteration === 1 ? this.#forced(chosen, context) : chosen;
      const calls = move.calls?.slice(0, this.#choice.disable_parallel_tool_use ? 1 : undefined) ?? [];
      this.#write(move, calls, context);

      const open = this.#pairing.openCalls();
      const { content } = this;
      if (calls.length === 0) return { content, stopReason: 'end_turn' };
      if (open.some((call) => call.side === 'client')) return { content, stopReason: 'tool_use' };
      if (move.pause || iteration === SERVER_ITERATIONS) return { content, stopReason: 'pause_turn' };
      this.#runServerCalls(open);
    }
  }

  #nextMove(context: Context): Move {
    if (this.#choice.type === 'none') return {};
    return (
      waitForResults(context) ?? scriptedMove(this.simulation.script, context) ?? improvise(context) ?? {}
    );
  }

  /** A forced call comes with no text before it. */
  #forced(move: Move, context: Context): Move {
    const { type, name } = this.#choice;
    if (type !== 'any' && type !== 'tool') return move;
    const allowed = context.offers.filter((offer) =>
      type === 'tool' ? offer.label === name : !offer.isHidden && offer.family !== 'wait',
    );
    const isAllowed = (call: PlannedCall): boolean => offerFor(allowed, call) !== undefined;
    const own = move.calls?.filter(isAllowed) ?? [];
    const calls = own.length > 0 ? own : bestSteps(allowed, context).map((step) => step.call);
    if (calls.length > 0) return { calls, pause: move.pause };
    throw new HttpError(400, '`tool_choice` forces a tool that this simulator is not allowed to call.');
  }

  #write({ think, say, cites }: Move, calls: readonly PlannedCall[], context: Context): void {
    // A model that is forced to call a tool starts with the call.
    if (!this.#isAtForcedCall)
      this.#think(think ?? (calls.length > 0 ? 'A tool can answer this.' : 'There is nothing more to call.'));
    const format = asObject(this.body.output_config).format;
    const citations = cites ? citationsOf(context.situation.calls.findLast(({ isServer }) => isServer)) : [];
    if (calls.length === 0 && isObject(format)) this.#add(structuredAnswer(format, context));
    else if (say) this.#add({ ...textBlock(say), ...(citations.length > 0 && { citations }) });
    else if (calls.length === 0) this.#add(...answer(context));

    const fromCode = calls.filter((call) => call.fromCode);
    const carrier = fromCode.length > 0 ? this.#id('srvtoolu') : undefined;
    if (carrier) {
      const input = { code: codeFor(fromCode) };
      this.#add({ type: 'server_tool_use', id: carrier, name: 'code_execution', input, caller: DIRECT });
    }
    for (const call of carrier ? fromCode : calls) this.#add(this.#callBlock(call, context, carrier));
  }

  get #isAtForcedCall(): boolean {
    return this.#content.length === 0 && (this.#choice.type === 'any' || this.#choice.type === 'tool');
  }

  #think(thought: string): void {
    const model = modelFacts(this.body.model);
    const { type = model?.thinksUnasked && 'adaptive', display } = asObject(this.body.thinking);
    const isBetweenTools = type === 'between_tools' && this.context.situation.calls.length > 0;
    if (type !== 'adaptive' && type !== 'enabled' && !isBetweenTools) return;
    // Thinking that nobody asked for, and that shows nothing, is played once in a response.
    if (!this.body.thinking && this.#content.some(isThinking)) return;
    const isHidden = display ? display === 'omitted' : model?.hidesThinking && !isBetweenTools;
    const thinking = isHidden ? '' : `(Simulated) ${thought}`;
    this.#add({ type: 'thinking', thinking, signature: this.token() });
  }

  #callBlock(call: PlannedCall, { offers }: Context, carrier: string | undefined): JsonObject {
    const { name, input, toolset } = call;
    const offer = offerFor(offers, call);
    if (offer?.family === 'mcp_toolset') {
      return { type: 'mcp_tool_use', id: this.#id('mcptoolu'), name, server_name: offer.label, input };
    }
    if (offer?.isServer)
      return { type: 'server_tool_use', id: this.#id('srvtoolu'), name, input, caller: DIRECT };
    const caller = carrier ? { type: offer?.codeCaller, tool_id: carrier } : DIRECT;
    return { type: 'tool_use', id: this.#id('toolu'), name, input, caller, toolset_name: toolset };
  }

  #runServerCalls(open: readonly Call[]): void {
    for (const { block, name, id, side } of open) {
      if (side !== 'server') continue;
      const { context } = this;
      const call = { name, input: asObject(block.input) };
      const offer = offerFor(context.offers, call);
      const uses = this.#content.filter((other) => other.type === `${name}_tool_result`).length;
      const finding = this.#printedBy(id) || scriptedFinding(this.simulation.script, call);
      this.#add(serverResult({ call: block, offer, context, uses, finding }));
    }
  }

  /** The code that `codeFor` writes prints the result of each of its calls. */
  #printedBy(carrier: string): string {
    return this.history.entries
      .flatMap((entry) => entry.results)
      .filter(({ call }) => call && callerIdOf(call.block) === carrier)
      .map(({ block }) => resultText({ result: block }))
      .join('\n');
  }

  #id(prefix: string): string {
    return `${prefix}_${this.#stamp}${hashOf([this.#content.length, this.#digest])}`;
  }

  #add(...blocks: JsonObject[]): void {
    this.#content.push(...blocks);
    this.#known = {};
  }
}

const serverCallsIn = memoByPrefix<readonly Call[]>([], (soFar, { calls }) => {
  const added = calls.filter(({ side }) => side === 'server');
  return added.length > 0 ? soFar.concat(added) : soFar;
});

const DIRECT = { type: 'direct' };

function codeFor(calls: readonly PlannedCall[]): string {
  const lines = calls.map(({ name, input }) => {
    const python = stringifyJson(input).replace(
      /"(?:[^"\\]|\\.)*"|true|false|null/g,
      (token) => PYTHON_LITERALS[token] ?? token,
    );
    return `    ${name.replaceAll('-', '_')}(${python}),\n`;
  });
  return `import asyncio\n\nresults = await asyncio.gather(\n${lines.join('')})\nfor result in results:\n    print(result)\n`;
}

const PYTHON_LITERALS: Readonly<Record<string, string>> = { true: 'True', false: 'False', null: 'None' };

/** `output_config.format` is filled as a tool's input would be. */
function structuredAnswer({ schema }: JsonObject, context: Context): JsonObject {
  const [offer] = offersOf([{ name: 'answer', input_schema: schema }], new Pairing([]));
  return textBlock(stringifyJson(offer && stepsFor(offer, context)[0]?.call.input));
}

export const usesContainer = (content: readonly JsonObject[]): boolean =>
  content.some(
    (block) =>
      (isBlock(block, 'server_tool_use') && asString(block.name).endsWith('code_execution')) ||
      asString(block.type).endsWith('code_execution_tool_result'),
  );
