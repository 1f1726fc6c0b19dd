import type { LessonId } from './catalogue';

/** By lesson, the checker's rules and the reasons for a stop that it explains. */
const EXPLAINS: Readonly<Partial<Record<LessonId, readonly string[]>>> = {
  contract: ['tool_use', 'call-id', 'misplaced-result'],
  loop: ['send', 'end_turn'],
  parallel: ['parallel', 'results-first', 'duplicate-call-id'],
  'where-tools-run': ['orphan-server-result', 'misplaced-server-result'],
  'pause-turn': ['pause_turn', 'compaction', 'server_timeout', 'unfinished-server-call'],
  'mixed-turn': ['mixed-turn', 'programmatic', 'results-only', 'call-before-server-result'],
  endings: [
    'max_tokens',
    'stop_sequence',
    'refusal',
    'model_context_window_exceeded',
    'schema_enforcement_failed',
  ],
  'broken-traces': ['missing-result', 'orphan-result', 'duplicate-result'],
};

/** `topic` is a rule's id, a stop reason, or a case that no stop reason marks, such as `parallel`. */
export function lessonOn(topic: string): LessonId | undefined {
  return (Object.keys(EXPLAINS) as LessonId[]).find((id) => EXPLAINS[id]?.includes(topic));
}
