import { asNumber, isList, withFields, writtenLike, type Json, type JsonObject } from '@/lib/protocol/json';
import { API_VERSION, DEFAULT_MODEL, modelFacts } from '@/lib/protocol/models';
import { isCallTo } from '@/lib/protocol/tools';
import { newId } from './id';
import type { ResultSourceConfig } from './result-source';

export interface ToolEntry {
  /** Stays the same while the definition, its name included, is edited. */
  readonly key: string;
  readonly definition: Json;
  readonly enabled: boolean;
  /** Absent for the tool's default: its executor where it has one, else the user. */
  readonly source?: ResultSourceConfig;
  /** The editor's text, which may not parse yet. */
  readonly draft?: string;
  /** An `mcp_toolset`'s entry of `mcp_servers`, kept here while the toolset is out of the request. */
  readonly mcpServer?: Json;
}

/** Everything in a request but its messages. */
export interface Setup {
  /** The body with its `tools` and `messages` lists emptied, which keeps their place among the keys. */
  readonly params: JsonObject;
  readonly tools: readonly ToolEntry[];
  /** The `anthropic-beta` header. Absent where a trace did not record it. */
  readonly betas?: readonly string[];
  /** The `anthropic-version` header. Absent where a trace did not record it. */
  readonly version?: string;
  /** The raw parameters editor's text, which may not parse yet. */
  readonly draft?: string;
}

export type RequestHeaders = Pick<Setup, 'betas' | 'version'>;

export const DEFAULT_PARAMS: JsonObject = { model: DEFAULT_MODEL, max_tokens: 4096 };

export const BLANK_SETUP: Setup = { params: DEFAULT_PARAMS, tools: [], betas: [], version: API_VERSION };

/** With what every request needs and a trace may lack: a bare list of messages has no model, and a body no headers. */
export function withDefaults(setup: Setup): Setup {
  const { params, betas = [], version = API_VERSION } = setup;
  const model = params.model ?? DEFAULT_PARAMS.model;
  const max_tokens = params.max_tokens ?? DEFAULT_PARAMS.max_tokens;
  return { ...setup, params: withFields(params, { model, max_tokens }), betas, version };
}

/** Splits a request body, valid or not, so that `requestBody` gives it back exactly. */
export function setupOfBody(body: JsonObject, headers: RequestHeaders = {}): Setup {
  const definitions = isList(body.tools) ? body.tools : [];
  return {
    params: writtenLike(body, {
      ...body,
      ...(isList(body.tools) && { tools: [] }),
      ...(isList(body.messages) && { messages: [] }),
    }),
    tools: definitions.map((definition, index) => ({ key: `tool-${index}`, definition, enabled: true })),
    ...headers,
  };
}

export const enabledTools = (setup: Setup): ToolEntry[] => setup.tools.filter((tool) => tool.enabled);

export const definitionsOf = (setup: Setup): Json[] => enabledTools(setup).map((tool) => tool.definition);

export function requestBody(setup: Setup, messages: readonly Json[]): JsonObject {
  const tools = definitionsOf(setup);
  return writtenLike(setup.params, {
    ...setup.params,
    ...(tools.length > 0 && { tools }),
    ...(messages.length > 0 && { messages }),
  });
}

/** The tool that a call block names. One that is switched off still answers calls already made. */
export function toolFor(setup: Setup, call: Json): ToolEntry | undefined {
  const matches = setup.tools.filter((tool) => isCallTo(call, tool.definition));
  return matches.find((tool) => tool.enabled) ?? matches[0];
}

export function newTool(definition: Json, source?: ResultSourceConfig): ToolEntry {
  return { key: `tool-${newId()}`, definition, enabled: true, ...(source && { source }) };
}

export function withTool(setup: Setup, key: string, change: Partial<ToolEntry>): Setup {
  return { ...setup, tools: setup.tools.map((tool) => (tool.key === key ? { ...tool, ...change } : tool)) };
}

export function withDoubledMaxTokens(setup: Setup): Setup {
  const { model, max_tokens } = setup.params;
  const larger = Math.min(Math.max(asNumber(max_tokens) * 2, 1024), modelFacts(model)?.maxOutput ?? Infinity);
  return { ...setup, params: { ...setup.params, max_tokens: larger } };
}
