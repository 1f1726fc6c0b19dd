import type { ToolEntry } from '@/lib/conversation/setup';
import { ToolServers } from '@/lib/server/tool-servers/registry';
import { RESULT_SOURCES, resultSourceKindOf } from '@/lib/tools/kinds';
import { offeredTools } from '@/lib/tools/remote/offered';
import type { ResultSources } from '@/lib/tools/source';
import { wholeNumber } from './command';
import { tell } from './output';

const DEFAULT_TIMEOUT_S = '30';
const LONGEST_TIMEOUT_S = 86_400;

export const OWN_TOOL_FLAGS = { mcp: { type: 'string' }, 'tool-timeout': { type: 'string' } } as const;

type OwnToolFlags = Partial<Record<keyof typeof OWN_TOOL_FLAGS, string>>;

/** No process starts until it is asked for something. */
export async function openToolServers(flags: OwnToolFlags, { watch = false } = {}): Promise<ToolServers> {
  const seconds = wholeNumber(
    'tool-timeout',
    flags['tool-timeout'] ?? DEFAULT_TIMEOUT_S,
    1,
    LONGEST_TIMEOUT_S,
  );
  const servers = new ToolServers({ timeoutMs: seconds * 1000, watch, log: tell });
  if (flags.mcp !== undefined) await servers.addMcpConfig(flags.mcp);
  return servers;
}

/** Real tools for a command with nobody to ask: to name them on the command line is to allow their calls. */
export interface OwnTools {
  /** Throws where the module does not load. */
  readonly moduleTools: (path: string) => Promise<ToolEntry[]>;
  /** Those of every server in `--mcp`. Throws where one cannot be asked. */
  mcpTools(): Promise<ToolEntry[]>;
  /** For `createResultSources`. */
  readonly sources: Record<'mcp' | 'module', ResultSources>;
  close(): Promise<void>;
}

async function toolsOf(servers: ToolServers, name: string, isModule: boolean): Promise<ToolEntry[]> {
  const listing = await servers.named(name)?.list();
  if (!listing || listing.error) throw new Error(listing?.error);
  return offeredTools({ name, isModule }, listing);
}

export const moduleToolsIn =
  (servers: ToolServers): OwnTools['moduleTools'] =>
  async (path) =>
    toolsOf(servers, servers.addModule(path), true);

export async function openOwnTools(flags: OwnToolFlags): Promise<OwnTools> {
  const servers = await openToolServers(flags);

  const source: ResultSources = (tool) => async (call, _state, signal) => {
    const output = tool.source?.mcp && (await servers.call(tool.source.mcp, call, signal));
    return output && { output, producer: RESULT_SOURCES[resultSourceKindOf(tool)].producer };
  };

  return {
    moduleTools: moduleToolsIn(servers),
    async mcpTools() {
      const names = servers.all.filter(({ isModule }) => !isModule).map(({ name }) => name);
      return (await Promise.all(names.map((name) => toolsOf(servers, name, false)))).flat();
    },
    sources: { mcp: source, module: source },
    close: () => servers.close(),
  };
}
