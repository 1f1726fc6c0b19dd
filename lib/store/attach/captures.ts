import { create } from 'zustand';
import { applyUpdate, TreeBuilder } from '@/lib/conversation/builder';
import { ExchangeLog } from '@/lib/conversation/builder/log';
import type { Conversation } from '@/lib/conversation/conversation';
import { newId } from '@/lib/conversation/id';
import { addRecorded } from '@/lib/formats/recorded';
import type { InputFile } from '@/lib/formats/importer';
import { ATTACHED_FORMAT, type Arrival, type Capture } from '@/lib/local-api/attach';
import { requestOf } from '@/lib/local-api/captured';
import { messageOf } from '@/lib/protocol/failure';
import { sameJson, tryParseJson } from '@/lib/protocol/json';
import { parseSse } from '@/lib/protocol/stream';
import { judge, type Verdict } from './verdict';
import { openSaved } from '../library';
import { notify } from '../notices';
import { read, save, saveAll } from '../saving';
import { currentConversation, updateConversation, useWorkbench } from '../workbench';

interface CapturesState {
  /** Those that this tab has received, newest first, as the program alone has made them. */
  readonly conversations: readonly Conversation[];
  /** Whether each new conversation opens as it begins. */
  readonly follow: boolean;
  /** The last reply that the user wrote or injected, and what the program's next request made of it. */
  readonly trial?: { readonly capture: Capture; readonly verdict?: Verdict };
}

export const useCaptures = create<CapturesState>(() => ({ conversations: [], follow: true }));

const PROGRAM_LEFT = { type: 'stopped', message: 'The program left before any answer came.' };

const published = new Map<TreeBuilder, Conversation | undefined>();

const program: InputFile = {
  log: new ExchangeLog(),
  begin(format) {
    const builder = new TreeBuilder(format);
    published.set(builder, undefined);
    return builder;
  },
  // Notes point into a file. Here each exchange shows its own failure.
  note: () => undefined,
  add: (conversation) => void save(conversation),
};

/** Sorts captures into conversations as a log's exchanges are, and saves those that grew. */
export async function keepCaptures(captures: readonly Capture[], held: readonly Arrival[]): Promise<void> {
  for (const capture of captures) {
    try {
      addToLog(capture);
      judgeTrialBy(capture);
      if (capture.scenario || capture.source === 'you') useCaptures.setState({ trial: { capture } });
    } catch (error) {
      notify(`One of the program's requests could not be kept. ${messageOf(error)}`, { tone: 'error' });
    }
  }
  held.forEach(judgeTrialBy);

  const newest = [...published].findLast(([, last]) => !last)?.[0];
  for (const builder of published.keys()) if (builder.changed) await publish(builder);
  await saveAll();
  const begun = newest && published.get(newest);
  const { activity, scratch } = useWorkbench.getState();
  if (begun && useCaptures.getState().follow && !activity && !scratch) await openSaved(begun.id);
}

function addToLog(capture: Capture): void {
  const { version, betas, answer, source, startedAt, durationMs } = capture;
  const text = answer?.body ?? '';
  const streamed = answer?.headers['content-type']?.includes('text/event-stream');
  const received = streamed
    ? { events: parseSse(text), sse: text }
    : { response: tryParseJson(text) ?? text };
  addRecorded(program, ATTACHED_FORMAT, {
    path: '/v1/messages',
    request: requestOf(capture),
    headers: { version, betas },
    ...(answer
      ? { ...received, status: answer.status, requestId: answer.headers['request-id'] }
      : { failure: PROGRAM_LEFT }),
    source,
    ...(capture.thread?.known && { inferred: true }),
    startedAt,
    durationMs,
  });
}

function judgeTrialBy(next: Arrival): void {
  const { trial } = useCaptures.getState();
  const verdict = trial && !trial.verdict && judge(trial.capture, next);
  if (verdict) useCaptures.setState({ trial: { ...trial, verdict } });
}

/** Once the user has changed a conversation it is theirs, and the program goes on in a copy. */
async function publish(builder: TreeBuilder): Promise<void> {
  const last = published.get(builder);
  const saved = last && (await read(last.id));
  const grown = applyUpdate(last, builder.takeUpdate());
  const goesOn = last && saved && isUnchanged(saved, last);
  const conversation = goesOn
    ? { ...grown, id: saved.id, title: saved.title }
    : { ...grown, id: newId(), title: saved ? `${grown.title} (continued)` : grown.title };
  if (saved && !goesOn) notify(`You changed "${saved.title}", so the program goes on in a copy.`);

  published.set(builder, conversation);
  if (currentConversation().id === conversation.id) updateConversation(() => conversation);
  else void save(conversation);
  useCaptures.setState(({ conversations }) => ({
    conversations: goesOn
      ? conversations.map((other) => (other === last ? conversation : other))
      : [conversation, ...conversations.filter((other) => other !== last)],
  }));
}

const isUnchanged = (saved: Conversation, last: Conversation): boolean =>
  !saved.inFlight &&
  saved.tree.exchanges.length === last.tree.exchanges.length &&
  sameJson(saved.branches, last.branches);
