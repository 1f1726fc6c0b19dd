import type { BetaStopReason } from '@anthropic-ai/sdk/resources/beta/messages';

export type StopReason = BetaStopReason;

/** What a correct loop does with a response. */
export type Continuation = 'run-tools' | 'resume' | 'finished' | 'truncated' | 'discard';

export interface StopReasonFacts {
  readonly continuation: Continuation;
  readonly why: string;
  readonly next: string;
}

const STOP_REASONS: Record<StopReason, StopReasonFacts> = {
  tool_use: {
    continuation: 'run-tools',
    why: 'The model asked for a tool. It cannot run one itself.',
    next: 'Your app runs each call and answers them all in one user message, with the results first.',
  },
  end_turn: {
    continuation: 'finished',
    why: 'The model finished its answer and asked for nothing more.',
    next: 'The loop ends here. A new user message starts it again.',
  },
  stop_sequence: {
    continuation: 'finished',
    why: 'The model wrote one of your `stop_sequences`, and the API ended the response there.',
    next: 'The loop ends here. The response names the match in `stop_sequence`.',
  },
  pause_turn: {
    continuation: 'resume',
    why: "The server's own tool loop reached its limit before the turn was over.",
    next: 'Send the content back as it is, with the same tools and no user message.',
  },
  compaction: {
    continuation: 'resume',
    why: 'The API summarised the earlier context and paused.',
    next: 'Send the content back as it is. The summary stands in for what came before it.',
  },
  server_timeout: {
    continuation: 'resume',
    why: "The response reached the server's time limit.",
    next: 'Send the content back, with the token from `stop_details.resumption`.',
  },
  max_tokens: {
    continuation: 'truncated',
    why: 'The response reached `max_tokens` and was cut off.',
    next: 'Run no tools, even where their input looks whole. Retry with a larger `max_tokens`.',
  },
  model_context_window_exceeded: {
    continuation: 'truncated',
    why: "The response filled the model's context window and was cut off.",
    next: 'Run no tools. Shorten the history or its results, then retry.',
  },
  refusal: {
    continuation: 'discard',
    why: 'The model declined to go on. `stop_details` may say why.',
    next: 'Discard the partial output and run no tools. Reword the request before you retry.',
  },
  schema_enforcement_failed: {
    continuation: 'discard',
    why: 'The output did not meet a strict schema.',
    next: 'Discard the output and run no tools. Retry, or simplify the schema.',
  },
};

export const STOP_REASON_NAMES = Object.keys(STOP_REASONS) as StopReason[];

const UNKNOWN_STOP_REASON: StopReasonFacts = {
  continuation: 'finished',
  why: 'Loopstep does not know this `stop_reason`.',
  next: 'The safe course is to stop and run no tools.',
};

export function stopReasonFacts(reason: string): StopReasonFacts {
  return Object.hasOwn(STOP_REASONS, reason) ? STOP_REASONS[reason as StopReason] : UNKNOWN_STOP_REASON;
}
