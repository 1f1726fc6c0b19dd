import type { Conversation } from '@/lib/conversation/conversation';
import type { ModelSourceFor } from '@/lib/model/source';
import type { ResultSources } from '@/lib/tools/source';

export const DEFAULT_REQUEST_LIMIT = 20;

/** Where responses and results come from. */
export interface LoopSources {
  readonly modelFor: ModelSourceFor;
  readonly resultSources: ResultSources;
}

/** What holds the conversation while the loop works on it: the workbench, or else a `Runner`. */
export interface LoopHost extends LoopSources {
  /** Read afresh after every wait, since the user may edit while a request or a tool runs. */
  read(): Conversation;
  update(change: (conversation: Conversation) => Conversation): void;
  /** Only where someone is watching: the workbench's Step and Run. */
  readonly stopsAtBreakpoints?: boolean;
}
