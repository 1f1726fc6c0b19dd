import type { Scenario } from '@/lib/conversation/simulation';
import t from '@/lib/messages/en/scenarios';
import { lookUp } from '@/lib/messages/catalogue';

type ScenarioGroup = 'calls' | 'stops' | 'failures';

/** What the simulator plays on demand, in the order of a menu. */
export const SCENARIOS: Readonly<Record<Scenario, ScenarioGroup>> = {
  parallel_calls: 'calls',
  server_tool: 'calls',
  pause_turn: 'calls',
  mixed_turn: 'calls',
  programmatic_call: 'calls',
  broken_json: 'calls',
  max_tokens: 'stops',
  empty_turn: 'stops',
  stop_sequence: 'stops',
  refusal: 'stops',
  model_context_window_exceeded: 'stops',
  schema_enforcement_failed: 'stops',
  compaction: 'stops',
  server_timeout: 'stops',
  rate_limit: 'failures',
  overloaded: 'failures',
  stream_error: 'failures',
  stream_dropped: 'failures',
};

export const scenarioGroupLabel = (group: ScenarioGroup): string => t[`group:${group}`];

/** One that only brings about a stop reason goes by the API's word for it. */
export const scenarioLabel = (scenario: Scenario): string => lookUp(t, `name:${scenario}`) ?? scenario;

export const describeScenario = (scenario: Scenario): string => t[`about:${scenario}`];
