import type { Scenario } from '@/lib/conversation/simulation';

export interface ScenarioFacts {
  readonly group: 'Calls' | 'Stop reasons' | 'Failures';
  readonly label: string;
  readonly description: string;
}

function facts(group: ScenarioFacts['group'], label: string, description: string): ScenarioFacts {
  return { group, label, description };
}

/** What the simulator plays on demand, in the order of a menu. */
export const SCENARIOS: Readonly<Record<Scenario, ScenarioFacts>> = {
  parallel_calls: facts('Calls', 'Parallel calls', 'Several calls in one response, to be answered together.'),
  server_tool: facts('Calls', 'Server tool', 'A call that the API runs and answers by itself.'),
  pause_turn: facts('Calls', 'pause_turn', "The server's own loop pauses with a call still to run."),
  mixed_turn: facts('Calls', 'Mixed turn', 'A client call beside a server call that waits for it.'),
  programmatic_call: facts('Calls', 'Programmatic call', 'Code in a container calls one of your tools.'),
  broken_json: facts('Calls', 'Broken JSON input', 'A streamed call whose input does not parse.'),
  max_tokens: facts('Stop reasons', 'max_tokens', 'A call is cut off in the middle of its input.'),
  empty_turn: facts('Stop reasons', 'Empty end_turn', 'The turn ends with no content at all.'),
  stop_sequence: facts('Stop reasons', 'stop_sequence', 'The model writes one of your stop sequences.'),
  refusal: facts('Stop reasons', 'refusal', 'The model declines part of the way through.'),
  model_context_window_exceeded: facts(
    'Stop reasons',
    'model_context_window_exceeded',
    'The response runs out of context window.',
  ),
  schema_enforcement_failed: facts(
    'Stop reasons',
    'schema_enforcement_failed',
    'A call to a strict tool misses its schema.',
  ),
  compaction: facts('Stop reasons', 'compaction', 'The API summarises the context and pauses.'),
  server_timeout: facts('Stop reasons', 'server_timeout', 'The response stops, with a token to resume it.'),
  rate_limit: facts('Failures', '429 rate limit', 'The request is refused, with a retry-after header.'),
  overloaded: facts('Failures', '529 overloaded', 'The API is too busy to take the request.'),
  stream_error: facts('Failures', 'Error in mid-stream', 'An error event arrives after HTTP 200.'),
  stream_dropped: facts('Failures', 'Dropped stream', 'The stream ends before message_stop.'),
};
