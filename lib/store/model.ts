import { create } from 'zustand';
import t from '@/lib/messages/en/shell';
import labels from '@/lib/messages/en/labels';
import type { ModelSourceKind } from '@/lib/conversation/tree';
import { RELAY_PATH } from '@/lib/local-api/server';
import type { ModelSource, ModelSourceFor } from '@/lib/model/source';
import { fitsHeader, type McpTokens } from '@/lib/protocol/credentials';
import { fetchLocal, findLocalServer, HOW_TO_CONNECT } from './local-server';

export type ModelChoice = Exclude<ModelSourceKind, 'recording'>;

export const MODEL_CHOICES: readonly ModelChoice[] = ['simulator', 'api', 'you', 'replay'];

/** Held in memory alone, so keys end with the tab and every visit starts on the simulator. */
interface ModelState {
  readonly choice: ModelChoice;
  readonly apiKey: string;
  /** For a key that is not tied to one workspace. */
  readonly workspaceId: string;
  readonly mcpTokens: McpTokens;
}

export const useModel = create<ModelState>(() => ({
  choice: 'simulator',
  apiKey: '',
  workspaceId: '',
  mcpTokens: {},
}));

export const modelSourceLabel = (kind: ModelSourceKind): string => labels[`source:${kind}`];

/** Throws, saying what is missing, where the source cannot be used yet. */
export async function loadModelSource(choice: ModelChoice, paceMs: number): Promise<ModelSourceFor> {
  switch (choice) {
    case 'api': {
      const api = await apiSource();
      return () => api;
    }
    case 'simulator': {
      const { simulatorSource } = await import('@/lib/simulator');
      return (conversation) => simulatorSource(conversation, paceMs);
    }
    case 'you':
      return (await import('@/lib/model/authored')).authoredSource;
    case 'replay':
      return (await import('@/lib/recording/conversation')).replaySource;
  }
}

export async function apiSource(): Promise<ModelSource> {
  const { mcpTokens, ...typed } = useModel.getState();
  const apiKey = headerValue(typed.apiKey, 'API key');
  const workspaceId = headerValue(typed.workspaceId, 'workspace ID');
  const server = await findLocalServer();
  if (server.status === 'locked') throw new Error(`This tab cannot use the local server. ${HOW_TO_CONNECT}`);
  const relayed = server.status === 'connected';
  if (!apiKey && !(relayed && server.info.hasKey)) {
    throw new Error(t.needsKey);
  }
  const headers = workspaceId ? { 'anthropic-workspace-id': workspaceId } : undefined;
  const source = { kind: 'api', apiKey, mcpTokens, headers } as const;
  if (relayed) return { ...source, fetch: fetchLocal, baseUrl: location.origin + RELAY_PATH };
  return { ...source, fetch: (input, init) => fetch(input, init) };
}

function headerValue(typed: string, what: string): string | undefined {
  const value = typed.trim();
  if (!fitsHeader(value))
    throw new Error(`The ${what} holds a character that no header can carry. Paste it again.`);
  return value || undefined;
}
