import type { Conversation } from '@/lib/conversation/conversation';
import type { ModelSource } from '@/lib/model/source';
import type { ResultSources } from '@/lib/tools/source';

export const DEFAULT_REQUEST_LIMIT = 20;

/** What drives the loop: the workbench, a lesson or the command line. */
export interface LoopHost {
  /** Read afresh after every wait, since the user may edit while a request or a tool runs. */
  read(): Conversation;
  update(change: (conversation: Conversation) => Conversation): void;
  readonly model: ModelSource;
  readonly resultSources: ResultSources;
  /** Only where someone is watching: the workbench's Step and Run. */
  readonly stopsAtBreakpoints?: boolean;
}
