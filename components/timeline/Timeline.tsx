import type { ReactNode } from 'react';
import { Boundary } from '@/components/ui/Boundary';
import { lazy } from '@/components/ui/lazy';
import { TypeAhead } from '@/components/ui/TypeAhead';
import { branchOf } from '@/lib/conversation/conversation';
import { storyOf } from '@/lib/conversation/story';
import t from '@/lib/messages/en/timeline';
import { closeSearch, useNavigation } from '@/lib/store/navigation';
import { useWorkbench } from '@/lib/store/workbench';
import { CompactHeadings, LaneHeadings, useHasServerLane } from './LaneHeadings';
import { LoopStrip } from './LoopStrip';
import { MessageList } from './MessageList';
import { SelectionBar } from './SelectionBar';

const Navigator = lazy(() => import('@/components/navigate/Navigator'));
const ChapterBar = lazy(() => import('@/components/navigate/ChapterBar'));
const SubAgentBar = lazy(() => import('@/components/navigate/SubAgentBar'));

/** Up to about here a conversation fits the screen, and needs no tools for getting around. */
const FEW_MESSAGES = 6;

export function Timeline(): ReactNode {
  const id = useWorkbench(({ conversation }) => conversation.id);
  const isLong = useWorkbench(({ conversation }) => conversation.tree.nodes.length > FEW_MESSAGES);
  const hasNotes = useWorkbench(({ conversation }) => conversation.notes !== undefined);
  const isSubAgent = useWorkbench(({ conversation }) => branchOf(conversation).startedBy !== undefined);
  const hasChapters = useWorkbench(({ conversation }) => storyOf(conversation).chapters.length > 1);
  const compact = useNavigation((state) => state.compact);
  const isSearching = useNavigation((state) => state.searchRequests > 0);
  const hasServerLane = useHasServerLane();
  return (
    <section
      aria-label={t.timeline}
      data-two-lanes={!hasServerLane || undefined}
      className="@container relative flex h-full flex-col bg-canvas"
    >
      <div className="flex items-center gap-2 border-b bg-panel px-3 @lg:px-4">
        <LoopStrip />
      </div>
      <Boundary
        loading={
          <div className="box-content h-9 shrink-0 border-b bg-panel">
            {isSearching && <TypeAhead onCancel={closeSearch} />}
          </div>
        }
      >
        {(isLong || hasNotes || compact || isSearching) && <Navigator />}
      </Boundary>
      <Boundary>{isSubAgent && <SubAgentBar />}</Boundary>
      <Boundary>{hasChapters && <ChapterBar />}</Boundary>
      {compact ? <CompactHeadings /> : <LaneHeadings hasServerLane={hasServerLane} />}
      <MessageList key={`${id} ${compact}`} />
      {!process.env.LOOPSTEP_REPORT && <SelectionBar />}
    </section>
  );
}
