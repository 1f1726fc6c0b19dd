import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { transformSync } from 'esbuild';
import { branchOf, type Conversation } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { toolFor } from '@/lib/conversation/setup';
import { applyChanges } from '@/lib/conversation/tool-state';
import type { ToolState } from '@/lib/conversation/tree';
import { toTypeScript } from '@/lib/formats/export/typescript';
import { readConversations } from '@/lib/formats/read';
import { runMockJob } from '@/lib/platform/mock-node';
import { messageOf } from '@/lib/protocol/failure';
import { sameJson } from '@/lib/protocol/json';
import { familyOf } from '@/lib/protocol/tools';
import { mocksFromTrace } from '@/lib/tools/mocks/from-trace';
import { mockSource } from '@/lib/tools/mocks/mock';
import type { Check } from '../check';
import { SHARED } from '../recordings';

/** For each recorded client result, whether the mocks made from the trace give it again. */
async function* replay(conversation: Conversation): AsyncGenerator<{ id: string; same: boolean }> {
  const { pairing } = historyOf(conversation);
  const { setup } = mocksFromTrace(branchOf(conversation).setup, pairing);
  let state: ToolState = {};
  for (const call of pairing.entries.flatMap(({ calls }) => calls)) {
    const tool = toolFor(setup, call.block);
    if (call.side === 'server' || familyOf(tool?.definition) === 'wait') continue;
    for (const { block } of pairing.resultsOf(call)) {
      const request = { id: call.id, name: call.name, input: call.block.input ?? {} };
      const result =
        tool && (await mockSource(tool, runMockJob)(request, state, new AbortController().signal));
      state = applyChanges(state, [result?.changes]);
      yield {
        id: call.id,
        same: result?.output !== undefined && sameJson(result.output.content, block.content),
      };
    }
  }
}

const check: Check = async () => {
  const faults: string[] = [];
  const counts = { conversations: 0, results: 0 };
  const folder = join(SHARED, 'recordings/exchanges');
  for (const name of readdirSync(folder)) {
    const blob = new Blob([readFileSync(join(folder, name), 'utf8')]);
    for (const conversation of (await readConversations([{ name, blob }])).conversations) {
      counts.conversations++;
      for await (const { id, same } of replay(conversation)) {
        counts.results++;
        if (!same) faults.push(`${name}: the mock gives another result for ${id}`);
      }
      try {
        transformSync(toTypeScript(conversation), { loader: 'ts' });
      } catch (error) {
        faults.push(`${name}: the TypeScript of "${conversation.title}": ${messageOf(error)}`);
      }
    }
  }
  const lines = [
    `${counts.results} recorded results compared with the mocks made from their traces`,
    `${counts.conversations} conversations exported as TypeScript, and parsed`,
  ];
  return { lines, faults };
};

export default check;
