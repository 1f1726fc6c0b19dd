import type { ReactNode } from 'react';
import { PinnedNotes } from '@/components/notes/PinnedNotes';
import { BlockFindings } from '@/components/problems/BlockFindings';
import { Boundary } from '@/components/ui/Boundary';
import { lazy } from '@/components/ui/lazy';
import { Sentence } from '@/components/ui/Note';
import { branchOf, type Conversation } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { storyHistoryOf } from '@/lib/conversation/story-history';
import { rowAt } from '@/lib/conversation/tree';
import { fragmentOf, nextStep } from '@/lib/loop/next-step';
import t from '@/lib/messages/en/timeline';
import { callerIdOf, isFailedResult } from '@/lib/protocol/blocks';
import { asObject, asString } from '@/lib/protocol/json';
import { jsonStart } from '@/lib/protocol/json-parts';
import type { Call, PairedMessage, Pairing, Result } from '@/lib/protocol/pairing';
import { producerLabel } from '@/lib/store/labels';
import { pathOf } from '@/lib/store/location';
import { currentConversation, select, type Selection } from '@/lib/store/workbench';
import { BlockCard } from './BlockCard';
import type { BlockGroup } from './rows';
import { wireEnd, type WireEnd } from './wire-ends';
import { toolLabelOf } from '@/components/blocks/tool-label';

const MarkedScreenshot = lazy(() => import('@/components/remote/MarkedScreenshot'));

interface HistoryBlockProps {
  readonly conversation: Conversation;
  readonly selection: Selection | undefined;
  readonly entry: PairedMessage;
  readonly group: BlockGroup;
}

const selectionOf = ({ owner, index }: Call | Result): Selection => ({ message: owner.index, block: index });

/** A block in the history, with what the pairing knows of it. */
export function HistoryBlock({ conversation, selection, entry, group }: HistoryBlockProps): ReactNode {
  const { tree } = conversation;
  const { pairing, path } = historyOf(conversation);
  const node = rowAt(path, entry.index);
  const { index, blocks } = group;
  const block = asObject(blocks[0]);
  const call = entry.calls.find((candidate) => candidate.index === index);
  const result = entry.results.find((candidate) => candidate.index === index);
  const partners = call ? pairing.resultsOf(call) : result?.call ? [result.call] : [];
  const fragment = call && fragmentOf(conversation, call);
  const remark = call && partners.length === 0 ? whyUnanswered(conversation, call) : undefined;
  const producer = result && asString(rowAt(tree.nodes, node).producers?.[result.id]);

  const isSelected = (message: number, from: number, count = 1): boolean =>
    selection?.message === message &&
    selection.block !== undefined &&
    selection.block >= from &&
    selection.block < from + count;
  const isPartner = partners.some((partner) => isSelected(partner.owner.index, partner.index));
  const here = { message: entry.index, block: index };

  return (
    <BlockCard
      blocks={blocks}
      role={entry.role}
      tool={(call ?? result) && toolLabelOf(branchOf(conversation).setup, result?.call?.block ?? block)}
      fragment={fragment}
      dashed={remark !== undefined}
      highlight={
        isSelected(entry.index, index, blocks.length) ? 'selected' : isPartner ? 'partner' : undefined
      }
      place={{ path: pathOf(here), onSelect: () => select(here) }}
      wire={call ? wireEnd(pairing, call, 'call') : result && resultEnd(pairing, result)}
      tags={
        <>
          {fragment !== undefined && <span className="font-medium text-danger">{t.unfinishedJson}</span>}
          {isFailedResult(block) && (
            <span className="font-mono font-medium text-danger">
              {block.is_error ? 'is_error' : t.failed}
            </span>
          )}
          {block.status === 'running' && <span className="font-mono font-medium text-warn">running</span>}
          {call && callerIdOf(block) !== undefined && <span className="text-server">{t.calledByCode}</span>}
          {block.cache_control && <span className="font-mono">cache_control</span>}
          {producer && <span>{producerLabel(producer)}</span>}
          {(call ?? result) && <Tie id={(call ?? result)?.id ?? ''} partner={partners.at(-1)} />}
        </>
      }
    >
      {call && (block.toolset_name || call.name === 'computer') && (
        <Boundary>
          <MarkedScreenshot call={call} pairing={pairing} />
        </Boundary>
      )}
      {fragment !== undefined && (
        <p className="truncate pt-0.5 text-xs text-muted">
          <Sentence>
            {t.inputInHistory({ input: jsonStart(block.input, 200).replaceAll('`', '\\u0060') })}
          </Sentence>
        </p>
      )}
      {remark && (
        <p className="pt-0.5 text-xs text-muted">
          <Sentence>{remark}</Sentence>
        </p>
      )}
      <BlockFindings message={entry.index} block={index} count={blocks.length} />
      <PinnedNotes at={{ node, block: index }} count={blocks.length} />
    </BlockCard>
  );
}

/** The id that a call and its result share. It leads from either to the other, however far apart they are. */
function Tie({ id, partner }: { id: string; partner: Call | Result | undefined }): ReactNode {
  const short = id.length > 6 ? `…${id.slice(-4)}` : id;
  if (!partner)
    return (
      <span title={id} className="font-mono">
        {short}
      </span>
    );
  const isCall = 'name' in partner;
  const label = (isCall ? t.goToCall : t.goToResult)({ id, path: pathOf(selectionOf(partner)) });
  return (
    <button
      type="button"
      title={label}
      aria-label={label}
      className="font-mono hover:text-accent"
      onClick={(event) => {
        event.stopPropagation();
        select(selectionOf(partner));
      }}
    >
      {short} {isCall ? '↑' : '↓'}
    </button>
  );
}

/** A trim may have cut a result from its call, which the timeline still shows. */
function resultEnd(pairing: Pairing, { call, id }: Result): WireEnd | undefined {
  if (call) return wireEnd(pairing, call, 'result');
  const story = storyHistoryOf(currentConversation()).pairing;
  const cutOff = story.entries.length > pairing.entries.length && story.callsWithId(id).at(-1);
  return cutOff ? wireEnd(story, cutOff, 'result') : undefined;
}

function whyUnanswered(conversation: Conversation, call: Call): string | undefined {
  if (!historyOf(conversation).pairing.openCalls().includes(call)) return undefined;
  const next = nextStep(conversation);
  if (next.kind === 'ask-user') return t.neverRun({ reason: next.after?.stopReason ?? '' });
  if (call.side === 'client') return undefined;
  if (next.kind === 'send') return t.notFinished;
  const isSuspended = next.calls.some(({ block }) => callerIdOf(block) === call.id);
  if (isSuspended) return t.suspended;
  return t.notRunYet;
}
