import clsx from 'clsx';
import { GitBranch, ListPlus, StickyNote } from 'lucide-react';
import type { ReactNode } from 'react';
import { PinnedNotes } from '@/components/notes/PinnedNotes';
import { BlockFindings } from '@/components/problems/BlockFindings';
import { Button, IconButton } from '@/components/ui/Button';
import { formatDuration } from '@/components/ui/format';
import { LongText } from '@/components/ui/LongText';
import { isTrace } from '@/lib/conversation/conversation';
import { toolTimeBefore } from '@/lib/attach/tool-time';
import { historyOf } from '@/lib/conversation/history';
import { isEstimated } from '@/lib/conversation/totals';
import { exchangeAt, rowAt, type Exchange } from '@/lib/conversation/tree';
import { ATTACHED_FORMAT } from '@/lib/local-api/attach';
import { isUnusable } from '@/lib/loop/next-step';
import notes from '@/lib/messages/en/notes';
import t from '@/lib/messages/en/timeline';
import { blocksOf } from '@/lib/protocol/blocks';
import {
  asList,
  asObject,
  asString,
  isList,
  stringifyJson,
  textOrJson,
  type JsonObject,
} from '@/lib/protocol/json';
import { continuationAfter } from '@/lib/protocol/stop-reasons';
import { usageOf } from '@/lib/protocol/usage';
import { continueFrom } from '@/lib/store/controls';
import { addNote } from '@/lib/store/notes';
import { modelSourceLabel } from '@/lib/store/model';
import { openDialog } from '@/lib/store/ui';
import { isStepping, select } from '@/lib/store/workbench';
import { BlockCard, CARD, LANES } from './BlockCard';
import { explainStopReason } from './explain-step';
import { Aside, Data } from '@/components/blocks/parts';
import { useChapter } from './chapter';
import { HistoryBlock } from './HistoryBlock';
import { groupBlocks, type Row } from './rows';

/** Messages after the point that the user has stepped back to. A trace opens at its start to be read, so it is not dimmed. */
const AHEAD = '[--ink:var(--muted)] [--panel:transparent] text-muted';
/** The message that the loop stands at, marked like a debugger's current line. */
const CURRENT =
  'relative before:absolute before:-inset-x-3 before:-inset-y-0.75 before:-z-10 before:border-s-3 before:border-accent before:bg-selected';

export function MessageRow({ row }: { row: Extract<Row, { kind: 'message' }> }): ReactNode {
  const { conversation, selection } = useChapter();
  const { pairing, path } = historyOf(conversation);
  const entry = pairing.entries[row.message];
  if (!entry) return null;

  const blocks = blocksOf(entry.message);
  const node = rowAt(path, entry.index);
  const exchange = exchangeAt(conversation.tree, node);
  const isRead = process.env.LOOPSTEP_REPORT || isTrace(conversation);
  const { content, role, ...others } = asObject(entry.message);
  return (
    <div
      className={clsx(
        'space-y-1.5',
        isStepping(selection) && entry.index > selection.message && !isRead && AHEAD,
        isStepping(selection) && entry.index === selection.message && CURRENT,
      )}
    >
      {row.from === 0 && entry.role === 'assistant' && (
        <IterationHeading
          iteration={row.iteration}
          message={entry.index}
          exchange={exchange}
          toolTime={
            exchange && conversation.imported?.format === ATTACHED_FORMAT
              ? toolTimeBefore(conversation.tree, exchange)
              : undefined
          }
        />
      )}
      {row.from === 0 && <PinnedNotes at={{ node }} />}
      {groupBlocks(blocks.slice(row.from, row.to), row.from).map((group) => (
        <HistoryBlock key={group.index} {...{ conversation, selection, entry, group }} />
      ))}
      {row.to >= blocks.length && (
        <>
          {(blocks.length === 0 || Object.keys(others).length > 0) && (
            <div
              className={clsx(CARD, LANES[role === 'assistant' ? 'claude' : 'app'])}
              onClick={() => select({ message: entry.index, block: 0 })}
            >
              {isList(content) && Object.keys(others).length === 0 ? (
                <Aside>{t.noContent}</Aside>
              ) : (
                <Data value={blocks.length > 0 ? others : entry.message} />
              )}
              {blocks.length === 0 && <PinnedNotes at={{ node, block: 0 }} />}
            </div>
          )}
          {asList(exchange?.response?.incomplete_content).map((block, index) => (
            <BlockCard key={index} blocks={[block]} role="assistant" dashed tags={t.leftOut} />
          ))}
          <BlockFindings message={entry.index} />
          <StopReason response={exchange?.response} />
        </>
      )}
    </div>
  );
}

interface IterationHeadingProps {
  readonly iteration: number;
  readonly message: number;
  readonly exchange: Exchange | undefined;
  /** What an attached program took over the results that this request carried. */
  readonly toolTime: number | undefined;
}

function IterationHeading({ iteration, message, exchange, toolTime }: IterationHeadingProps): ReactNode {
  const usage = usageOf(exchange?.response);
  const estimated = exchange && isEstimated(exchange);
  const about = estimated ? '≈' : '';
  const facts = [
    toolTime !== undefined && t.afterTools({ duration: formatDuration(toolTime) }),
    usage && t.tokensIn({ about, count: usage.input }),
    usage && t.tokensOut({ about, count: usage.output }),
    !estimated && exchange?.durationMs !== undefined && formatDuration(exchange.durationMs),
  ];
  const source = estimated && exchange.source !== 'you' ? 'simulator' : exchange?.source;
  return (
    <div className="flex items-center gap-2 pt-2 text-xs text-muted">
      <button
        type="button"
        className="text-sm font-semibold whitespace-nowrap text-ink"
        onClick={() => select({ message, block: 0 })}
      >
        {t.iteration({ count: iteration })}
      </button>
      <span className="font-mono @max-lg:hidden">messages.{message}</span>
      {source && source !== 'recording' && (
        <span className={clsx('whitespace-nowrap', estimated && 'text-warn')}>
          {source === 'you' ? t.writtenByYou : modelSourceLabel(source)}
        </span>
      )}
      <span className="flex-1 border-t" />
      <span className="truncate" title={estimated ? t.estimatedTokens : t.tokens}>
        {facts.filter(Boolean).join(' · ')}
      </span>
      {!process.env.LOOPSTEP_REPORT && (
        <>
          <IconButton
            label={notes.addToRequest({ iteration })}
            icon={StickyNote}
            onClick={() => addNote({ message })}
          />
          <Button
            small
            icon={GitBranch}
            aria-label={t.forkBefore({ iteration })}
            title={t.forkHint}
            onClick={() => continueFrom(message)}
          >
            <span className="@max-lg:hidden">{t.fork}</span>
          </Button>
          <Button
            small
            icon={ListPlus}
            aria-label={t.saveCaseFrom({ iteration })}
            title={t.saveCaseHint}
            onClick={() => {
              select({ message });
              openDialog('save-case');
            }}
          >
            <span className="@max-xl:hidden">{t.saveCase}</span>
          </Button>
        </>
      )}
    </div>
  );
}

function StopReason({ response = {} }: { response: JsonObject | undefined }): ReactNode {
  const reason = asString(response.stop_reason);
  if (!reason) return null;
  const { why } = explainStopReason(reason);
  const { category, explanation } = asObject(response.stop_details);
  const detail = response.stop_sequence ?? category;
  return (
    <>
      <div className={LANES.claude}>
        <p
          title={why.replaceAll('`', '')}
          className={clsx(
            'mx-auto w-fit max-w-full truncate rounded-full px-2.5 py-0.5 font-mono text-xs',
            isUnusable(continuationAfter(reason)) ? 'bg-danger/10 text-danger' : 'bg-hover',
          )}
        >
          stop_reason: {reason}
          {detail != null && ` · ${stringifyJson(detail)}`}
        </p>
      </div>
      {explanation && (
        <p className={clsx(LANES.claude, 'text-center text-sm wrap-anywhere text-muted')}>
          <LongText text={textOrJson(explanation)} />
        </p>
      )}
    </>
  );
}
