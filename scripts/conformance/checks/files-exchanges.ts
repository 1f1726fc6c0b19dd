import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Conversation } from '@/lib/conversation/conversation';
import { requestBody } from '@/lib/conversation/setup';
import { messagesTo, responseOf, rowAt, type Exchange } from '@/lib/conversation/tree';
import { toRequestLine } from '@/lib/formats/body';
import { toLoopstepFile } from '@/lib/formats/loopstep';
import { readConversations, type Trace } from '@/lib/formats/read';
import { takeMcpTokens } from '@/lib/protocol/credentials';
import { sameJson, stringifyJson, type JsonObject } from '@/lib/protocol/json';
import type { Check } from '../check';
import { readRecordings, SHARED, type Recording } from '../recordings';

const read = (text: string): Promise<Trace> => readConversations([{ name: '', blob: new Blob([text]) }]);

const requestText = (request: JsonObject): string => stringifyJson(takeMcpTokens(request).params);

/** A request and what came back, as text. The order of the request's keys counts. */
function storedText({ tree }: Conversation, exchange: Exchange): string {
  const request = requestBody(rowAt(tree.setups, exchange.setup), messagesTo(tree, exchange.parent));
  const answer = exchange.sse ?? exchange.failure?.body ?? responseOf(tree, exchange)?.id;
  return stringifyJson(request) + stringifyJson(answer);
}

const recordedText = ({ request, response, sse, status }: Recording): string =>
  requestText(request ?? {}) + stringifyJson(sse ?? (status >= 400 ? response : response?.id));

/** Every recorded request comes back exactly, from a log and by itself, and so does each conversation's own file. */
const check: Check = async () => {
  const faults: string[] = [];
  const counts = { exchanges: 0, conversations: 0, branches: 0, bodies: 0, withToken: 0 };
  const stored = new Map<string, number>();
  const folder = join(SHARED, 'recordings/exchanges');
  for (const name of readdirSync(folder)) {
    for (const conversation of (await read(readFileSync(join(folder, name), 'utf8'))).conversations) {
      counts.conversations++;
      counts.branches += conversation.branches.length;
      for (const exchange of conversation.tree.exchanges) {
        const text = storedText(conversation, exchange);
        stored.set(text, (stored.get(text) ?? 0) + 1);
        counts.exchanges++;
      }
      const [again] = (await read(toLoopstepFile(conversation))).conversations;
      if (!sameJson({ ...again, id: conversation.id }, conversation))
        faults.push(`${name}: "${conversation.title}" changes in its file`);
    }
  }

  for (const recording of readRecordings()) {
    const { request, source } = recording;
    if (!request) continue;
    const left = stored.get(recordedText(recording)) ?? 0;
    if (left === 0) faults.push(`${source}: not in the tree as it was recorded`);
    stored.set(recordedText(recording), left - 1);

    const { conversations, notes } = await read(stringifyJson(request));
    const hasToken = requestText(request) !== stringifyJson(request);
    if (conversations.map(toRequestLine).join('\n') !== requestText(request))
      faults.push(`${source}: its request changes`);
    if (hasToken !== notes.some((note) => note.includes('authorization_token')))
      faults.push(`${source}: a token is not listed`);
    counts.bodies++;
    counts.withToken += Number(hasToken);
  }
  const lines = [
    `${counts.exchanges} exchanges in ${counts.conversations} conversations with ${counts.branches} branches, each also through Loopstep's own file`,
    `${counts.bodies} requests exported byte for byte, ${counts.withToken} of them less an MCP token that is listed as removed`,
  ];
  return { lines, faults };
};

export default check;
