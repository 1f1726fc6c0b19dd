import type { LessonId } from './catalogue';

/** By lesson, the checker's rules and the reasons for a stop that it explains. */
export const EXPLAINS: Readonly<Partial<Record<LessonId, readonly string[]>>> = {
  contract: ['tool_use', 'call-id', 'misplaced-result', 'block-role', 'openai-message'],
  schemas: [
    'thin-description',
    'overlapping-tools',
    'schema-root',
    'schema-syntax',
    'strict-schema',
    'strict-limits',
    'input-mismatch',
    'tool-choice',
    'forced-tool',
    'tool-name',
    'openai-tool',
  ],
  loop: ['send', 'end_turn', 'prefill', 'repeated-call'],
  parallel: ['parallel', 'results-first', 'duplicate-call-id'],
  errors: ['error-result', 'undeclared-tool'],
  'where-tools-run': ['tool-shape', 'orphan-server-result', 'misplaced-server-result'],
  'pause-turn': ['pause_turn', 'compaction', 'server_timeout', 'unfinished-server-call'],
  'mixed-turn': ['mixed-turn', 'programmatic', 'results-only', 'call-before-server-result'],
  endings: [
    'max_tokens',
    'stop_sequence',
    'refusal',
    'model_context_window_exceeded',
    'schema_enforcement_failed',
  ],
  'broken-traces': ['missing-result', 'orphan-result', 'duplicate-result', 'result-content'],
  'when-to-use': ['large-result'],
};

/** `topic` is a rule's id, a stop reason, or a case that no stop reason marks, such as `parallel`. */
export function lessonOn(topic: string): LessonId | undefined {
  return (Object.keys(EXPLAINS) as LessonId[]).find((id) => EXPLAINS[id]?.includes(topic));
}
