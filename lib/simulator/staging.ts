import type { Move, Scenario } from '@/lib/conversation/simulation';
import { isBlock, textBlock } from '@/lib/protocol/blocks';
import { asList, asObject, asString, sameJson, stringifyJson, type JsonObject } from '@/lib/protocol/json';
import type { StopReason } from '@/lib/protocol/stop-reasons';
import { HttpError } from '@/lib/model/http';
import { bestSteps, moveOf } from './improvise';
import { cutAt, type ResponseDraft } from './limits';
import type { Offer } from './offers';
import { stepsFor, type Context, type Step } from './plan';
import { phrasesFor } from './phrases';
import { scenarioLabel } from './scenarios';
import type { Turn } from './turn';
import { shorten } from './words';

const RETRY_AFTER_SECONDS = 5;

interface Need {
  readonly fits: (offer: Offer) => boolean;
  readonly missing: string;
}

const isDirect = ({ isServer, takesDirectCalls, family }: Offer): boolean =>
  !isServer && takesDirectCalls && family !== 'wait';

const CLIENT: Need = { fits: isDirect, missing: 'add a tool that your app runs' };
const SERVER: Need = {
  fits: ({ isServer, family }) => isServer && family !== 'tool_search',
  missing: 'add a server tool, such as `web_search`',
};
const STRICT: Need = {
  fits: (offer) => isDirect(offer) && offer.definition.strict === true,
  missing: 'set `"strict": true` on a tool',
};
const CALLABLE_FROM_CODE: Need = {
  fits: ({ isServer, codeCaller }) => !isServer && codeCaller !== undefined,
  missing: 'add `code_execution`, and give a tool `"allowed_callers": ["code_execution_20260120"]`',
};

/** The draft that shows a scenario. Those that break a stream leave the draft itself as it would have been. */
export function stage(scenario: Scenario | undefined, turn: Turn): ResponseDraft {
  if (!scenario) return turn.play();
  const { body, context } = turn;
  const choice = asObject(body.tool_choice);
  const phrases = phrasesFor(context.situation.prompt);

  const refuse = (remedy: string): never => {
    throw new HttpError(400, `The simulator cannot play “${scenarioLabel(scenario)}” yet: ${remedy}.`);
  };
  const stepsOf = ({ fits, missing }: Need): [Step, ...Step[]] => {
    if (choice.type === 'none') refuse('set `tool_choice` to `auto`');
    const fitting = context.offers.filter((offer) => !offer.isHidden && fits(offer));
    const allowed = fitting.filter(({ label }) => choice.type !== 'tool' || label === choice.name);
    const [first, ...rest] = bestSteps(allowed, context);
    return first ? [first, ...rest] : refuse(fitting.length > 0 ? 'set `tool_choice` to `auto`' : missing);
  };
  const together = (steps: readonly Step[]): Move => {
    if (choice.disable_parallel_tool_use) refuse('allow parallel tool use');
    return moveOf(steps, context);
  };
  const oneCall = (need: Need): ResponseDraft => turn.play([moveOf([stepsOf(need)[0]], context)]);
  const stopWith = (block: JsonObject, stopReason: StopReason, details?: JsonObject): ResponseDraft => ({
    content: [...turn.content, block],
    stopReason,
    stopDetails: details && { type: stopReason, ...details },
  });

  switch (scenario) {
    case 'parallel_calls': {
      const steps = stepsOf(CLIENT);
      return turn.play([together(steps.length > 1 ? steps : [steps[0], anotherStep(steps[0], context)])]);
    }
    case 'server_tool':
      return oneCall(SERVER);
    case 'pause_turn':
      return turn.play([{ ...moveOf([stepsOf(SERVER)[0]], context), pause: true }]);
    case 'mixed_turn':
      return turn.play([together([stepsOf(CLIENT)[0], stepsOf(SERVER)[0]])]);
    case 'programmatic_call': {
      const move = moveOf(stepsOf(CALLABLE_FROM_CODE), context);
      return turn.play([{ ...move, calls: move.calls?.map((call) => ({ ...call, fromCode: true })) }]);
    }
    case 'max_tokens': {
      const draft = oneCall(CLIENT);
      return cutAt(draft, draft.content.length - 1, 0.7, 'max_tokens');
    }
    case 'broken_json':
      if (body.stream !== true) refuse('set `"stream": true`, since only streamed input can be broken');
      return withLastInput(oneCall(CLIENT), (json) => `${json.slice(0, -1)},}`);
    case 'schema_enforcement_failed':
      return { ...withLastInput(oneCall(STRICT)), stopReason: scenario, stopDetails: { type: scenario } };
    case 'empty_turn':
      return { content: turn.content, stopReason: 'end_turn' };
    case 'stop_sequence': {
      const sequence =
        asString(asList(body.stop_sequences)[0]) || refuse('add `stop_sequences` to the request');
      return stopWith(textBlock(phrases.beforeStop + sequence), 'end_turn');
    }
    case 'refusal': {
      const explanation = phrases.whyRefused;
      return stopWith(textBlock(phrases.beforeRefusal), scenario, { category: null, explanation });
    }
    case 'model_context_window_exceeded':
      return stopWith(textBlock(phrases.beforeOverflow), scenario);
    case 'compaction': {
      const content = phrases.summary + shorten(context.situation.prompt, 200);
      return stopWith({ type: 'compaction', content, encrypted_content: turn.token() }, scenario);
    }
    case 'server_timeout': {
      const resumption = { type: 'available', token: turn.token() };
      return stopWith(textBlock(phrases.beforeTimeout), scenario, { resumption });
    }
    case 'rate_limit':
      throw new HttpError(429, 'This request would exceed your rate limit (simulated).', {
        'retry-after': String(RETRY_AFTER_SECONDS),
      });
    case 'overloaded':
      throw new HttpError(529, 'Overloaded (simulated).');
    case 'stream_error':
    case 'stream_dropped':
      if (body.stream !== true) refuse('set `"stream": true`');
      return turn.play();
  }
}

/** A second call to go beside the first: to another tool, or else to the same one with other input. */
function anotherStep(first: Step, context: Context): Step {
  const others = context.offers.filter(
    (offer) => offer !== first.offer && !offer.isHidden && isDirect(offer),
  );
  const blank = { prompt: '', calls: [], earlier: [] };
  const variants = [1, 2].flatMap((seed) => stepsFor(first.offer, { ...context, situation: blank, seed }));
  const variant = variants.find(({ call }) => !sameJson(call.input, first.call.input));
  return bestSteps(others, context)[0] ?? variant ?? first;
}

/** Empties the last call's input, and with `rewrite` streams other text in its place. */
function withLastInput(draft: ResponseDraft, rewrite?: (json: string) => string): ResponseDraft {
  const index = draft.content.findLastIndex((block) => isBlock(block, 'tool_use'));
  const call = asObject(draft.content[index]);
  return {
    ...draft,
    content: draft.content.with(index, { ...call, input: {} }),
    fragments: rewrite && { [index]: rewrite(stringifyJson(call.input)) },
  };
}
