import type { BetaStopReason } from '@anthropic-ai/sdk/resources/beta/messages';

export type StopReason = BetaStopReason;

/** What a correct loop does with a response. */
export type Continuation = 'run-tools' | 'resume' | 'finished' | 'truncated' | 'discard';

const STOP_REASONS: Record<StopReason, Continuation> = {
  tool_use: 'run-tools',
  end_turn: 'finished',
  stop_sequence: 'finished',
  pause_turn: 'resume',
  compaction: 'resume',
  server_timeout: 'resume',
  max_tokens: 'truncated',
  model_context_window_exceeded: 'truncated',
  refusal: 'discard',
  schema_enforcement_failed: 'discard',
};

export const STOP_REASON_NAMES = Object.keys(STOP_REASONS) as StopReason[];

export const knownStopReason = (reason: string): StopReason | undefined =>
  Object.hasOwn(STOP_REASONS, reason) ? (reason as StopReason) : undefined;

/** After a reason that is not known, the safe course is to stop and run no tools. */
export const continuationAfter = (reason: string): Continuation =>
  STOP_REASONS[knownStopReason(reason) ?? 'end_turn'];
