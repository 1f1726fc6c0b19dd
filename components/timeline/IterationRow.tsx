import clsx from 'clsx';
import { StickyNote } from 'lucide-react';
import type { ReactNode } from 'react';
import { useChapter } from './chapter';
import type { RowOf } from './rows';
import { toolLabelOf } from '@/components/blocks/tool-label';
import { formatCount } from '@/components/ui/format';
import { TOOL_KINDS } from '@/components/ui/tool-kinds';
import { historyOf } from '@/lib/conversation/history';
import { placedNotes } from '@/lib/conversation/notes';
import { plainTextOf } from '@/lib/conversation/plain-text';
import notes from '@/lib/messages/en/notes';
import t from '@/lib/messages/en/turns';
import { blocksOf, isFailedResult, textOf } from '@/lib/protocol/blocks';
import { jsonStart } from '@/lib/protocol/json-parts';
import type { Call, PairedMessage, Result } from '@/lib/protocol/pairing';
import { toggleCompact } from '@/lib/store/navigation';
import { select, useSetup, useWorkbench } from '@/lib/store/workbench';

const MOST_NAMED = 3;
const GIST_CHARACTERS = 120;

/** One line: what went in, then what came out. */
export default function IterationRow({ row }: { row: RowOf<'iteration'> }): ReactNode {
  const { first, message, iteration } = row;
  const { conversation, selection: at } = useChapter();
  const entries = historyOf(conversation).pairing.entries.slice(first, message + 1);
  const isSelected =
    at !== undefined && at.attempt === undefined && at.message >= first && at.message <= message;
  const sent = entries.filter(({ role }) => role !== 'assistant');
  const response = entries.filter(({ role }) => role === 'assistant');
  const note = useWorkbench((state) => {
    const last = row.inStory ?? message;
    const isHere = (at: number): boolean => at <= last && at >= last - (message - first);
    return placedNotes(state.conversation).find(
      ({ place }) => place.attempt === undefined && isHere(place.message),
    )?.note;
  });
  const selectResponse = (): void => select({ message, block: 0 });
  return (
    <div
      data-iteration={iteration}
      aria-current={isSelected || undefined}
      className="grid h-7 grid-cols-[auto_minmax(0,2fr)_auto_minmax(0,3fr)_0.875rem] items-center gap-2 rounded-md pe-2 text-sm hover:bg-hover aria-[current]:bg-selected"
      onClick={selectResponse}
      onDoubleClick={toggleCompact}
    >
      <button
        type="button"
        aria-label={t.openIteration({ iteration })}
        title={t.openInFull}
        className="h-6 w-11 text-end text-xs text-muted tabular-nums hover:text-accent"
        onClick={toggleCompact}
      >
        {formatCount(iteration)}
      </button>
      <Side entries={sent} blocks={sent.flatMap(({ results }) => results)} />
      <span aria-hidden className="text-muted">
        →
      </span>
      <Side entries={response} blocks={response.flatMap(({ calls }) => calls)} />
      {note && (
        <span role="img" aria-label={notes.note} title={note.text.slice(0, GIST_CHARACTERS)}>
          <StickyNote aria-hidden size={14} className="text-warn" />
        </span>
      )}
    </div>
  );
}

/** Names the calls or results, failures first, or where there are none begins the text. */
function Side({
  entries,
  blocks,
}: {
  entries: readonly PairedMessage[];
  blocks: readonly (Call | Result)[];
}): ReactNode {
  if (blocks.length === 0) {
    const content = entries.flatMap(({ message }) => blocksOf(message));
    const text = textOf(content) || content.slice(0, 1).map(plainTextOf).join();
    return <p className="truncate">{text.slice(0, GIST_CHARACTERS)}</p>;
  }
  const named = blocks.toSorted((a, b) => Number(isFailedResult(b.block)) - Number(isFailedResult(a.block)));
  return (
    <p className="flex items-center gap-2 overflow-hidden font-mono text-xs whitespace-nowrap">
      {named.slice(0, MOST_NAMED).map((placed) => (
        <Chip key={`${placed.owner.index} ${placed.index}`} placed={placed} hasRoom={blocks.length === 1} />
      ))}
      {blocks.length > MOST_NAMED && (
        <span className="text-muted">+{formatCount(blocks.length - MOST_NAMED)}</span>
      )}
    </p>
  );
}

function Chip({ placed, hasRoom }: { placed: Call | Result; hasRoom: boolean }): ReactNode {
  const { block, owner, index } = placed;
  const isCall = 'name' in placed;
  const { name, kind } = toolLabelOf(useSetup(), isCall ? block : (placed.call?.block ?? block));
  const failed = isFailedResult(block);
  const gist = isCall
    ? jsonStart(block.input, GIST_CHARACTERS)
    : textOf(block.content).slice(0, GIST_CHARACTERS);
  return (
    <button
      type="button"
      title={gist}
      className={clsx('h-6 min-w-6 truncate text-start text-muted', TOOL_KINDS[kind].colour)}
      onClick={(event) => {
        event.stopPropagation();
        select({ message: owner.index, block: index });
      }}
    >
      <span className={clsx('font-semibold', failed ? 'text-danger' : 'text-(--kind)')}>
        {name || t.noCall}
        {failed && ` ${t.failed}`}
      </span>{' '}
      {hasRoom && gist}
    </button>
  );
}
