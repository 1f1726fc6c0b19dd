import clsx from 'clsx';
import { Columns2, GitBranch, Pencil, Repeat, Trash2, Undo2 } from 'lucide-react';
import { useMemo, useState, type KeyboardEvent, type ReactNode } from 'react';
import { VirtualList } from '@/components/ui/VirtualList';
import { IconButton } from '@/components/ui/Button';
import { isComposing, onEnter } from '@/components/ui/keys';
import { LongList } from '@/components/ui/LongList';
import { MenuItem } from '@/components/ui/Menu';
import { NameField } from '@/components/ui/NameField';
import { failuresOf, forkOf, outlineOf, type OutlineLine } from '@/lib/conversation/branch-outline';
import { depthsOf } from '@/lib/conversation/branch-tree';
import type { BranchId, Conversation } from '@/lib/conversation/conversation';
import { deletedStories, storyOf } from '@/lib/conversation/story';
import { rowAt } from '@/lib/conversation/tree';
import t from '@/lib/messages/en/branches';
import { deleteBranch, renameBranch, restoreBranch } from '@/lib/store/branches';
import { branchLabel } from '@/lib/store/labels';
import { compareBranches } from '@/lib/store/comparison';
import { continueFrom } from '@/lib/store/controls';
import { goToBranch } from '@/lib/store/navigation';
import { openDialog } from '@/lib/store/ui';
import { useWorkbench } from '@/lib/store/workbench';
import { BranchRails } from './BranchRails';

const closeMenu = (): void =>
  document.querySelector<HTMLElement>('[popover=auto]:popover-open')?.hidePopover();

function open(id: BranchId): void {
  closeMenu();
  goToBranch(id);
}

export default function BranchPicker(): ReactNode {
  const conversation = useWorkbench((state) => state.conversation);
  const { tree } = conversation;
  const current = storyOf(conversation).end;
  const [query, setQuery] = useState('');
  const [pointed, setPointed] = useState(current);
  const all = useMemo(() => outlineOf(conversation), [conversation]);
  const depths = useMemo(() => depthsOf(tree), [tree]);
  // Rails would join lines that are neighbours only among the matches.
  const lines = query
    ? all
        .filter(({ story }) => branchLabel(story.name).toLowerCase().includes(query.toLowerCase()))
        .map(({ story }) => ({ story, rails: [], hasChildren: false }))
    : all;
  const active = Math.max(
    lines.findIndex(({ story }) => story.end === pointed),
    0,
  );

  const onKeyDown = (event: KeyboardEvent): void => {
    onEnter(() => lines[active] && open(lines[active].story.end))(event);
    const offset = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!offset || isComposing(event.nativeEvent)) return;
    event.preventDefault();
    setPointed(lines.at((active + offset) % lines.length)?.story.end ?? current);
  };
  return (
    <>
      {all.length > 1 && (
        <div className="p-1">
          <input
            data-autofocus
            aria-label={t.find}
            placeholder={t.findAmong({ count: all.length })}
            className="field"
            value={query}
            onChange={({ target }) => setQuery(target.value)}
            onKeyDown={onKeyDown}
          />
        </div>
      )}
      <VirtualList label={t.branches} items={lines} rowPx={46} active={active} className="max-h-[45dvh]">
        {(line, index) => (
          <BranchItem
            key={line.story.end}
            line={line}
            conversation={conversation}
            depths={depths}
            isActive={index === active}
            isOnly={all.length === 1}
          />
        )}
      </VirtualList>
      {lines.length === 0 && <p className="p-2 text-sm text-muted">{t.noneNamed}</p>}
      <hr className="my-1" />
      {!process.env.LOOPSTEP_REPORT && (
        <MenuItem icon={GitBranch} onSelect={() => continueFrom()}>
          {t.newBranch}
        </MenuItem>
      )}
      <MenuItem icon={Columns2} disabled={all.length < 2} onSelect={() => compareBranches()}>
        {t.compareTwo}
      </MenuItem>
      {!process.env.LOOPSTEP_REPORT && (
        <MenuItem icon={Repeat} detail={t.repeatHint} onSelect={() => openDialog('repeat')}>
          {t.repeat}
        </MenuItem>
      )}
      <DeletedBranches conversation={conversation} />
    </>
  );
}

function DeletedBranches({ conversation }: { conversation: Conversation }): ReactNode {
  const stories = deletedStories(conversation);
  if (stories.length === 0) return null;
  return (
    <details className="mt-1 border-t pt-1">
      <summary className="px-2 py-1.5 text-sm text-muted">{t.deleted({ count: stories.length })}</summary>
      <LongList items={stories}>
        {(story) => (
          <MenuItem key={story.end} icon={Undo2} keepOpen onSelect={() => restoreBranch(story)}>
            {t.restore({ name: branchLabel(story.name) })}
          </MenuItem>
        )}
      </LongList>
    </details>
  );
}

interface BranchItemProps {
  readonly line: OutlineLine;
  readonly conversation: Conversation;
  readonly depths: readonly number[];
  readonly isActive: boolean;
  readonly isOnly: boolean;
}

function BranchItem({ line, conversation, depths, isActive, isOnly }: BranchItemProps): ReactNode {
  const { story } = line;
  const { chapters, end: id } = story;
  const name = branchLabel(story.name);
  const { head, startedBy } = rowAt(conversation.branches, id);
  const isCurrent = chapters.includes(conversation.current);
  const { ending, requests, calls } = useMemo(() => failuresOf(conversation, story), [conversation, story]);
  const [isRenaming, setRenaming] = useState(false);
  if (isRenaming)
    return (
      <NameField
        label={t.nameField}
        name={name}
        onDone={(typed) => {
          if (typed && typed !== name) renameBranch(rowAt(chapters, 0), typed);
          setRenaming(false);
        }}
      />
    );

  const shared = depths[forkOf(conversation, story) ?? -1];
  const facts = [
    t.messages({ count: depths[head ?? -1] ?? 0 }),
    chapters.length > 1 && t.afterRewrites({ count: chapters.length - 1 }),
    startedBy ? 'sub-agent' : shared && t.partsAfter({ index: shared - 1 }),
  ];
  const failures = [
    ending
      ? t.endsIn({ failure: ending.status ?? ending.type })
      : requests > 0 && t.failedRequests({ count: requests }),
    calls > 0 && t.failedCalls({ count: calls }),
  ];
  return (
    <div
      className={clsx(
        'flex size-full items-center rounded-md pe-1 hover:bg-hover',
        isActive && 'bg-selected',
      )}
    >
      <button
        type="button"
        aria-current={isCurrent}
        className="flex h-full min-w-0 flex-1 items-center gap-1.5 ps-1.5 text-start"
        onClick={() => open(id)}
      >
        <BranchRails {...{ line, isCurrent }} isSubAgent={Boolean(startedBy)} hasFailed={Boolean(ending)} />
        <span className="min-w-0">
          <span className="flex items-baseline gap-2">
            <span className={clsx('truncate', isCurrent && 'font-semibold')}>{name}</span>{' '}
            <span title={ending?.message} className="truncate text-xs font-medium text-danger">
              {failures.filter(Boolean).join(' · ')}
            </span>
          </span>
          <span className="block truncate text-xs text-muted">{facts.filter(Boolean).join(' · ')}</span>
        </span>
      </button>
      {!isCurrent && (
        <IconButton label={t.compareWith({ name })} icon={Columns2} onClick={() => compareBranches(id)} />
      )}
      {!process.env.LOOPSTEP_REPORT && (
        <IconButton label={t.rename({ name })} icon={Pencil} onClick={() => setRenaming(true)} />
      )}
      {!process.env.LOOPSTEP_REPORT && !isOnly && (
        <IconButton label={t.delete({ name })} icon={Trash2} once onClick={() => deleteBranch(id)} />
      )}
    </div>
  );
}
