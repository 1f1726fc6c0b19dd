import { definitionsOf, requestBody, type Setup } from '@/lib/conversation/setup';
import { pair } from '@/lib/conversation/history';
import { blocksOf, isBlock } from '@/lib/protocol/blocks';
import { asList, asObject, asString, type Json, type JsonObject } from '@/lib/protocol/json';
import { modelFacts, type ModelFacts } from '@/lib/protocol/models';
import type { Pairing } from '@/lib/protocol/pairing';
import { attached } from '@/lib/util/attached';
import { roundsOf, type Round } from './rounds';

/**
 * What is being checked, which decides what its ending means. A `request` is sent as it stands. A `file` has
 * the shape of one but may be a finished conversation, so its ending only warns. A `record` is known to be a
 * conversation, and may end anywhere.
 */
export type Stance = 'request' | 'file' | 'record';

/** What is known of a request that is bound for the real API. */
export interface Live {
  /** The first message whose thinking was made under another system prompt, tools or history. */
  readonly editedFrom?: number;
}

export interface CheckedRequest {
  readonly as: Stance;
  readonly live?: Live;
  readonly setup: Setup;
  readonly params: JsonObject;
  /** A transcript or a bare list of messages does not say what was sent with them. */
  readonly lacksSetup: boolean;
  /** Undefined for a model that Loopstep does not know. */
  readonly model: ModelFacts | undefined;
  readonly tools: readonly Json[];
  /** `tools`, and those that system messages add on the way. */
  readonly offered: readonly Json[];
  readonly toolsByName: ReadonlyMap<string, Json>;
  readonly pairing: Pairing;
  readonly rounds: readonly Round[];
}

export function describeRequest(
  setup: Setup,
  messages: readonly Json[],
  as: Stance,
  live?: Live,
): CheckedRequest {
  const { params } = setup;
  const pairing = pair(messages);
  const tools = definitionsOf(setup);
  const offered = [...tools, ...addedTools(pairing)];
  return {
    as,
    live,
    setup,
    params,
    lacksSetup: as !== 'request' && params.max_tokens === undefined && tools.length === 0,
    model: modelFacts(params.model),
    tools,
    offered,
    toolsByName: new Map(offered.toReversed().map((tool) => [nameOf(tool), tool])),
    pairing,
    rounds: roundsOf(pairing),
  };
}

export const bodyOf = ({ setup, pairing }: CheckedRequest): JsonObject =>
  requestBody(setup, pairing.messages);

/** A tool in OpenAI's wrapper is one fault, not another at each use of its name. */
export function nameOf(tool: Json | undefined): string {
  const definition = asObject(tool);
  return asString(definition.name ?? asObject(definition.function).name);
}

function addedTools({ entries }: Pairing): Json[] {
  return entries
    .filter(({ role }) => role === 'system')
    .flatMap(({ message }) => blocksOf(message))
    .flatMap((block) =>
      isBlock(block, 'tool_addition') ? [asObject(block.tool).definition ?? []].flat() : [],
    );
}

/** Whether the server holds the earlier messages, so that this history may begin anywhere. */
export const continuesThread = ({ params }: CheckedRequest): boolean =>
  params.thread != null && asObject(params.thread).type !== 'create';

/** Undefined where the header was not recorded. An SDK's arguments and a cloud platform's body hold it as a field. */
export function hasBeta({ setup, params }: CheckedRequest, prefix: string): boolean | undefined {
  const isWanted = (beta: Json): boolean => asString(beta).startsWith(prefix);
  return asList(params.betas ?? params.anthropic_beta).some(isWanted) || setup.betas?.some(isWanted);
}

export function memoByRequest<Value>(
  compute: (request: CheckedRequest) => Value,
): (request: CheckedRequest) => Value {
  const known = attached<CheckedRequest, Value>();
  return (request) => {
    if (!known.has(request)) known.set(request, compute(request));
    return known.get(request) as Value;
  };
}
