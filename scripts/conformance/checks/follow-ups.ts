import { appendMessage } from '@/lib/conversation/append';
import { newConversation } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { setupOfBody } from '@/lib/conversation/setup';
import { nextStep } from '@/lib/loop/next-step';
import { appendPrompt } from '@/lib/loop/prompt';
import { TestRunner } from '@/lib/loop/test-runner';
import { jsonResponse, streamResponse } from '@/lib/model/http';
import { blocksOf, roleOf, textOf } from '@/lib/protocol/blocks';
import { asList, asObject, sameJson, stringifyJson, withFields, type Json } from '@/lib/protocol/json';
import { essenceOfBlock, sameMessage } from '@/lib/protocol/loose';
import { commonPrefixLength, Pairing } from '@/lib/protocol/pairing';
import type { Report } from '../check';
import { readRecordings, type Recording } from '../recordings';
import { Tally } from '../tally';

const SAME = 'the same history, once nulls, defaults, `caller` and `cache_control` are ignored';

/**
 * Gives the real loop each recorded response, and the results or the words that the client went on to
 * send. The history that the loop would send next is then held against the client's.
 */
export default async function followUps(): Promise<Report> {
  const tally = new Tally();
  const recordings = readRecordings().filter(({ request }) => request !== null);
  for (const [index, recording] of recordings.entries()) {
    if (recording.status !== 200) continue;
    const host = await afterResponse(recording);
    const ids =
      historyOf(host.conversation)
        .pairing.entries.at(-1)
        ?.calls.map(({ id }) => id) ?? [];
    const next = recordings
      .slice(index + 1)
      .filter(({ conversation }) => conversation === recording.conversation)
      .find((later) => continues(later, recording, ids));
    if (!next) continue;
    const theirs = messagesOf(next);
    await goOnAs(host, theirs);
    const verdict = explain(host.messages, theirs, messagesOf(recording).length);
    const container = next.request?.container;
    if (container && !host.request.container) tally.fault(`${next.source}: the container is not sent back`);
    else if (verdict) tally.count(verdict);
    else tally.fault(`${next.source}: the histories differ`);
  }
  return tally.report(`${tally.total} requests that follow up on a response:`);
}

const messagesOf = ({ request }: Recording): readonly Json[] => asList(request?.messages);

function continues(later: Recording, earlier: Recording, ids: readonly string[]): boolean {
  const added = new Pairing(messagesOf(later)).entries.slice(messagesOf(earlier).length);
  if (ids.length > 0) return added.some(({ calls }) => calls.some(({ id }) => ids.includes(id)));
  const [before, after] = [messagesOf(earlier), messagesOf(later)];
  return added[0]?.role === 'assistant' && commonPrefixLength(before, after, sameMessage) === before.length;
}

async function afterResponse(recording: Recording): Promise<TestRunner> {
  const { request, betas, sse, response } = recording;
  const conversation = messagesOf(recording).reduce(
    (grown, message) => appendMessage(grown, message),
    newConversation(recording.source, { setup: setupOfBody(asObject(request), { betas }) }),
  );
  const fetch = (): Promise<Response> =>
    Promise.resolve(sse ? streamResponse([sse]) : jsonResponse(response));
  const host = new TestRunner(conversation, () => ({ kind: 'replay', fetch }));
  await host.step();
  return host;
}

/** Supplies what only the client could know: its tools' results, or what its user said next. */
async function goOnAs(host: TestRunner, theirs: readonly Json[]): Promise<void> {
  const step = nextStep(host.conversation);
  const said = textOf(blocksOf(theirs[host.messages.length]).slice(0, 1));
  if (step.kind === 'ask-user') host.update((conversation) => appendPrompt(conversation, said));
  if (step.kind !== 'run-tools') return;
  const pairing = new Pairing(theirs);
  for (const { id } of step.calls) {
    const result = pairing.resultsWithId(id).at(-1)?.block;
    if (result) host.answer(id, { content: result.content ?? undefined, isError: result.is_error === true });
  }
  await host.step();
}

/** Names what the client did at the first message where the histories part. */
function explain(ours: readonly Json[], theirs: readonly Json[], responseAt: number): string | undefined {
  const at = commonPrefixLength(ours, theirs, sameMessage);
  if (at === ours.length)
    return at === theirs.length ? SAME : 'the client added messages of its own after ours';
  if (at < responseAt) return 'the client rewrote messages from before the response';
  if (roleOf(ours[at]) !== roleOf(theirs[at])) return 'the client put messages of its own after the response';

  const [mine, other] = [ours, theirs].map((messages) => blocksOf(messages[at]).map(essenceOfBlock)) as [
    Json[],
    Json[],
  ];
  const has = (blocks: readonly Json[]) => (block: Json) =>
    blocks.some((candidate) => sameJson(candidate, block));
  if (at > responseAt)
    return mine.every(has(other)) ? 'the client added to, or reordered, our reply' : undefined;
  if (other.every(has(mine))) return 'the client dropped or reordered blocks of the response';
  const without = (blocks: readonly Json[], key: string): Json[] =>
    blocks.map((block) => withFields(asObject(block), { [key]: undefined }));
  const field = ['citations', 'name'].find((key) => sameJson(without(mine, key), without(other, key)));
  if (field) return `the client dropped or changed \`${field}\` in the response`;
  return sameJson(lettersOf(without(mine, 'citations')), lettersOf(without(other, 'citations')))
    ? 'the recorder turned dashes and quotes into ASCII'
    : undefined;
}

function lettersOf(blocks: readonly Json[]): Json {
  const strip = (_key: string, value: unknown): unknown =>
    typeof value === 'string' ? value.replace(/\W/g, '') : value;
  return JSON.parse(stringifyJson(blocks), strip) as Json;
}
