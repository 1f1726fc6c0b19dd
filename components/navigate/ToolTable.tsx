import { useMemo, type ReactNode } from 'react';
import { Dialog } from '@/components/ui/Dialog';
import { formatCount } from '@/components/ui/format';
import { Empty } from '@/components/ui/Note';
import { WrappingName } from '@/components/ui/ToolName';
import type { BlockFilter } from '@/lib/conversation/block-filter';
import { messagesOfRun, toolUses, type ToolUse } from '@/lib/conversation/overview';
import { storyOf } from '@/lib/conversation/story';
import type { ChapterPlace } from '@/lib/conversation/story-history';
import t from '@/lib/messages/en/search';
import type { PairedMessage } from '@/lib/protocol/pairing';
import { closeSearch, goToBranch, openSearch } from '@/lib/store/navigation';
import { closeDialog } from '@/lib/store/ui';
import { currentConversation, useWorkbench } from '@/lib/store/workbench';

export default function ToolTable(): ReactNode {
  const conversation = useWorkbench((state) => state.conversation);
  const places = useMemo(() => messagesOfRun(conversation), [conversation]);
  const uses = useMemo(() => toolUses([...places.keys()]), [places]);
  return (
    <Dialog title={t.callsByTool}>
      {uses.length === 0 ? (
        <Empty>
          {t.noCalls}
          {!process.env.LOOPSTEP_REPORT && t.stepUntil}
        </Empty>
      ) : (
        <>
          <table className="w-full text-end text-sm tabular-nums [&_:is(th,td)]:py-1.5 [&_td]:ps-2">
            <thead className="text-xs text-muted">
              <tr className="*:font-medium">
                <th className="text-start">{t.tool}</th>
                {[t.calls, t.failures, t.resultTokens, t.largest].map((column) => (
                  <th key={column} className="ps-1.5 text-end">
                    {column}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {uses.map((use) => (
                <ToolRow key={use.name} use={use} places={places} />
              ))}
            </tbody>
          </table>
          <p className="text-xs text-muted">{t.tableScope}</p>
        </>
      )}
    </Dialog>
  );
}

interface ToolRowProps {
  readonly use: ToolUse;
  readonly places: ReadonlyMap<PairedMessage, ChapterPlace>;
}

function ToolRow({ use, places }: ToolRowProps): ReactNode {
  const { name, first, calls, failures, resultTokens, largest } = use;
  const show = (filter: BlockFilter) => (): void => {
    const story = storyOf(currentConversation(), places.get(first)?.branch);
    if (story !== storyOf(currentConversation())) goToBranch(story.end);
    openSearch({ filter, query: '' });
  };
  const showLargest = (): void => {
    const place = largest && places.get(largest.result.owner);
    closeSearch();
    if (place) goToBranch(place.branch, { message: place.message, block: largest.result.index });
  };
  return (
    <tr className="border-t">
      <th scope="row" className="text-start font-mono font-semibold wrap-anywhere sm:w-1/2 w-2/5">
        <WrappingName name={name || t.noName} />
      </th>
      <Figure value={calls} title={t.showCalls({ name })} onClick={show({ tool: name })} />
      <Figure
        value={failures}
        title={t.showFailures({ name })}
        onClick={show({ tool: name, failed: true })}
      />
      <td>{formatCount(resultTokens)}</td>
      <Figure value={largest?.tokens ?? 0} title={t.goToLargest({ name })} onClick={showLargest} />
    </tr>
  );
}

/** A figure that leads to what it counts. */
function Figure({ value, title, onClick }: { value: number; title: string; onClick: () => void }): ReactNode {
  if (value === 0) return <td className="text-muted">0</td>;
  const leave = (): void => {
    closeDialog();
    onClick();
  };
  return (
    <td>
      <button type="button" title={title} className="link min-h-6 min-w-6 text-end" onClick={leave}>
        {formatCount(value)}
      </button>
    </td>
  );
}
