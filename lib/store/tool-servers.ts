// Keeps the page in step with the modules and MCP servers that the local server was started with.
import { create } from 'zustand';
import { withTools } from '@/lib/authoring/tool-list';
import { newConversation } from '@/lib/conversation/conversation';
import { BLANK_SETUP, newTool, type ToolEntry } from '@/lib/conversation/setup';
import {
  TOOL_SERVERS_PATH,
  totalRevision,
  type ToolListing,
  type ToolServerInfo,
} from '@/lib/local-api/remote-tools';
import { messageOf } from '@/lib/protocol/failure';
import {
  answeredBy,
  changesBetween,
  describeChanges,
  following,
  missingFrom,
  offeredTools,
  withOfferedDefinitions,
  type DefinitionChange,
} from '@/lib/tools/remote/offered';
import { askLocal } from './ask-local';
import { openConversation } from './library';
import { useLocalServer } from './local-server';
import { notify } from './notices';
import { offerPage } from './place';
import { currentSetup } from './tools';
import { openDialog } from './ui';
import { withUndo } from './undo';
import { currentConversation, updateSetup, useWorkbench } from './workbench';

export interface KnownServer extends ToolServerInfo {
  /** Beside an `error`, those of the last good version. */
  readonly offered: readonly ToolEntry[];
  readonly error?: string;
  /** When it last changed while this page was open, and how. */
  readonly changedAt?: number;
  readonly changes?: readonly DefinitionChange[];
}

/** By name. An MCP server is here once it has been used, since to ask it is to start it. */
export const useToolServers = create<ReadonlyMap<string, KnownServer>>(() => new Map());

const askForServers = (query = '', signal?: AbortSignal): Promise<ToolServerInfo[]> =>
  askLocal('GET', TOOL_SERVERS_PATH + query, undefined, signal);

const setTools = (tools: readonly ToolEntry[]): void => updateSetup((setup) => withTools(setup, tools));

/** Asks a server for its tools, and carries what has changed into the open branch. */
export async function refresh(server: ToolServerInfo, how?: 'restart'): Promise<KnownServer> {
  const path = `${TOOL_SERVERS_PATH}/${encodeURIComponent(server.name)}`;
  const listing = await askLocal<ToolListing>(how ? 'DELETE' : 'GET', path).catch(
    (error: unknown): ToolListing => ({ tools: [], error: messageOf(error) }),
  );
  const before = useToolServers.getState().get(server.name);
  const { error, revision = before?.revision ?? 0 } = listing;
  const offered = error && before ? before.offered : offeredTools(server, listing);
  const changes = before ? changesBetween(before.offered, offered) : [];
  const isNews = before && !error && (changes.length > 0 || revision > before.revision);
  const known: KnownServer = {
    ...before,
    ...server,
    revision,
    offered,
    error,
    ...(isNews && { changedAt: Date.now(), changes }),
  };
  useToolServers.setState((servers) => new Map(servers).set(server.name, known), true);
  if (before && changes.length > 0) carryOver(before, known);
  answerFromModules();
  return known;
}

function carryOver(before: KnownServer, after: KnownServer): void {
  const { tools } = currentSetup();
  const followed = following(tools, before.offered, after.offered, after);
  const text = `${after.name}: ${describeChanges(after.changes ?? [])}.`;
  const isTouched = !useWorkbench.getState().scratch && followed.some((tool, index) => tool !== tools[index]);
  if (isTouched) withUndo(text, () => setTools(followed));
  else if (!after.isModule)
    notify(text, { topic: after.name, action: { label: 'Show', run: () => openDialog('mcp') } });
}

/** A trace's tools have no result source. One that the user has chosen stays. */
function answerFromModules(): void {
  const offered = [...useToolServers.getState().values()].flatMap((server) =>
    server.isModule ? server.offered : [],
  );
  if (offered.length === 0 || useWorkbench.getState().scratch) return;
  const { tools } = currentSetup();
  const answered = answeredBy(tools, offered, ({ source }) => !source || source.kind === 'mcp');
  if (answered !== tools) setTools(answered);
}

export function addOfferedTools(offered: readonly ToolEntry[]): void {
  setTools([
    ...currentSetup().tools,
    ...offered.map(({ definition, source }) => newTool(definition, source)),
  ]);
}

export function takeOfferedDefinitions(offered: readonly ToolEntry[], only: ToolEntry): void {
  const tools = currentSetup().tools.flatMap((tool) =>
    tool.key === only.key ? withOfferedDefinitions([tool], offered) : tool,
  );
  withUndo("Took the source's definition.", () => setTools(tools));
}

/** Those of every server in `--mcp`. Throws where one cannot be asked. */
export async function mcpTools(): Promise<ToolEntry[]> {
  const listed = (await askForServers()).filter(({ isModule }) => !isModule);
  const servers = await Promise.all(listed.map((server) => refresh(server)));
  const failed = servers.find(({ error }) => error);
  if (failed) throw new Error(failed.error);
  return servers.flatMap(({ offered }) => offered);
}

/** Where Loopstep was launched with modules and no file, opens a new conversation that has their tools. */
export async function startFromModules(): Promise<void> {
  const local = useLocalServer.getState();
  if (local.status !== 'connected' || local.info.files.length > 0) return;
  const { id } = currentConversation();
  const modules = (await askForServers()).filter(({ isModule }) => isModule);
  const known = await Promise.all(modules.map((module) => refresh(module)));
  if (modules.length === 0 || currentConversation().id !== id) return;
  const tools = known.reduce<ToolEntry[]>((all, { offered }) => [...all, ...missingFrom(all, offered)], []);
  const title = modules.map(({ name }) => name).join(', ');
  const conversation = newConversation(title, { setup: withTools(BLANK_SETUP, tools) });
  await offerPage(`A conversation with the tools of ${title} is ready.`, () =>
    openConversation(conversation),
  );
}

/** Goes on until the signal. A hidden tab holds no connection and changes nothing, and catches up when it is shown. */
export function followToolServers(signal: AbortSignal): void {
  let servers: readonly ToolServerInfo[] = [];
  let listening = new AbortController();
  const asked = new Map<string, number>();

  const refreshThoseInUse = (): void => {
    const { tools } = currentSetup();
    for (const server of servers) {
      const { name, isModule, revision } = server;
      const isInUse =
        isModule ||
        useToolServers.getState().has(name) ||
        tools.some(({ source }) => source?.kind === 'mcp' && source.mcp.server === name);
      if (!isInUse || asked.get(name) === revision) continue;
      asked.set(name, revision);
      void refresh(server);
    }
  };
  const listen = async (until: AbortSignal): Promise<void> => {
    servers = await askForServers('', until);
    while (servers.length > 0) {
      refreshThoseInUse();
      servers = await askForServers(`?after=${totalRevision(servers)}`, until);
    }
  };
  const listenIfShown = (): void => {
    listening.abort();
    listening = new AbortController();
    // Where the server has gone, the next call says so.
    if (!document.hidden) listen(listening.signal).catch(() => {});
  };

  let seen: readonly ToolEntry[] | undefined;
  const unsubscribe = useWorkbench.subscribe(({ scratch }) => {
    if (scratch || seen === currentSetup().tools) return;
    seen = currentSetup().tools;
    refreshThoseInUse();
    // Not at once, since other subscribers have yet to hear of the change that brought these tools.
    queueMicrotask(answerFromModules);
  });
  document.addEventListener('visibilitychange', listenIfShown, { signal });
  signal.addEventListener('abort', () => {
    listening.abort();
    unsubscribe();
  });
  listenIfShown();
}
