import { create } from 'zustand';
import { branchOf } from '@/lib/conversation/conversation';
import type { SourceKind } from '@/lib/conversation/tree';
import { RELAY_PATH } from '@/lib/local-api/server';
import type { ModelSource } from '@/lib/model/source';
import type { McpTokens } from '@/lib/protocol/credentials';
import { fetchLocal, findLocalServer, HOW_TO_CONNECT } from './local-server';
import { authoredTurn } from './written-turn';
import { currentConversation } from './workbench';

export type ModelChoice = Exclude<SourceKind, 'recording'>;

/** Held in memory alone, so keys end with the tab and every visit starts on the simulator. */
interface ModelState {
  readonly choice: ModelChoice;
  readonly apiKey: string;
  readonly mcpTokens: McpTokens;
}

export const useModel = create<ModelState>(() => ({ choice: 'simulator', apiKey: '', mcpTokens: {} }));

export const SOURCE_LABELS: Record<SourceKind, string> = {
  simulator: 'Simulator (not Claude)',
  api: 'Claude API',
  you: 'You',
  replay: 'Replay',
  recording: 'Recording',
};

/** Throws, saying what is missing, where the source cannot be used yet. */
export async function modelSource(choice = useModel.getState().choice, paceMs = 0): Promise<ModelSource> {
  switch (choice) {
    case 'api':
      return apiSource();
    case 'simulator': {
      const { simulatorSource } = await import('@/lib/simulator');
      // Made for each request, since a scenario is played once.
      const fetch: ModelSource['fetch'] = (input, init) =>
        simulatorSource({ simulation: currentConversation().simulation, paceMs }).fetch(input, init);
      return { kind: 'simulator', fetch };
    }
    case 'you': {
      const { authoredSource } = await import('@/lib/model/authored');
      const { content, stopReason } = authoredTurn(branchOf(currentConversation()));
      return authoredSource(content, stopReason);
    }
    case 'replay':
      return (await import('@/lib/model/replay')).replaySource(currentConversation());
  }
}

async function apiSource(): Promise<ModelSource> {
  const { mcpTokens, apiKey: typed } = useModel.getState();
  const apiKey = typed.trim() || undefined;
  const server = await findLocalServer();
  if (server.status === 'locked') throw new Error(`This tab cannot use the local server. ${HOW_TO_CONNECT}`);
  const relayed = server.status === 'connected';
  if (!apiKey && !(relayed && server.session.hasKey)) {
    throw new Error(
      'The Claude API needs a key. Type one in the model source menu, or set `ANTHROPIC_API_KEY`.',
    );
  }
  if (relayed)
    return { kind: 'api', fetch: fetchLocal, baseUrl: location.origin + RELAY_PATH, apiKey, mcpTokens };
  return { kind: 'api', fetch: (input, init) => fetch(input, init), apiKey, mcpTokens };
}
