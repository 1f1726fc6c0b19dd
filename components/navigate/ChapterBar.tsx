import type { ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { formatCount, plural } from '@/components/ui/format';
import { runOf } from '@/lib/conversation/run';
import { storyOf } from '@/lib/conversation/story';
import { wasRefused } from '@/lib/conversation/attempts';
import { selectInStory } from '@/lib/store/story';
import { useWorkbench } from '@/lib/store/workbench';

/** Says which of a rewritten story's histories the paths, the findings and the inspector are about. */
export default function ChapterBar(): ReactNode {
  const { chapters, end } = useWorkbench((state) => storyOf(state.conversation));
  const current = useWorkbench((state) => state.conversation.current);
  const { requests } = useWorkbench((state) => runOf(state.conversation));
  const first = requests.findIndex(({ branch }) => branch === current);
  const last = requests.findLastIndex(({ branch }) => branch === current);
  const latest = requests[last]?.exchange;
  const named =
    first === last
      ? `request ${formatCount(last + 1)}`
      : `requests ${formatCount(first + 1)} to ${formatCount(last + 1)}`;
  return (
    <div className="flex h-8 shrink-0 items-center justify-between gap-2 border-b bg-panel px-3 text-xs text-muted @lg:px-4">
      <p className="truncate">
        <span className="@max-xl:hidden">{plural(chapters.length - 1, 'rewrite')}. </span>
        Paths and findings are those of{' '}
        <strong className="font-semibold text-ink">{latest ? named : 'a history that was not sent'}</strong>.
        {latest && wasRefused(latest) && (
          <strong className="font-semibold text-danger"> Request {formatCount(last + 1)} was refused.</strong>
        )}
      </p>
      {current !== end && (
        <Button small onClick={() => selectInStory(undefined)}>
          Go to the last
        </Button>
      )}
    </div>
  );
}
