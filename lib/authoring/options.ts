import t from '@/lib/messages/en/tools';
import { typeOf } from '@/lib/protocol/blocks';
import type { Json, JsonObject } from '@/lib/protocol/json';
import { MODELS } from '@/lib/protocol/models';
import {
  familyOf,
  isCustomTool,
  TOOLSET_MEMBERS,
  toolsetNameOf,
  type ToolFamily,
} from '@/lib/protocol/tools';

/** A JSON Schema for each optional field. The editor completes and explains from it, and the form is drawn from it. */
export type Options = Readonly<Record<string, JsonObject>>;

export const described = (help: string, schema: JsonObject): JsonObject => ({
  ...schema,
  markdownDescription: help,
});

const flag = (help: string, byDefault = false): JsonObject =>
  described(help, { type: 'boolean', default: byDefault });
const count = (help: string, minimum = 1): JsonObject => described(help, { type: 'integer', minimum });
const text = (help: string): JsonObject => described(help, { type: 'string' });
const texts = (help: string): JsonObject => described(help, { type: 'array', items: { type: 'string' } });
const group = (help: string, properties: Options): JsonObject =>
  described(help, { type: 'object', properties });

export const cacheControl = (help: string): JsonObject => ({
  ...group(help, { type: { const: 'ephemeral' }, ttl: { enum: ['5m', '1h'] } }),
  required: ['type'],
  default: { type: 'ephemeral' },
});

const deferLoading = (): JsonObject => flag(t.deferLoading);

const shared = (): Options => ({
  strict: flag(t.strict),
  defer_loading: deferLoading(),
  allowed_callers: described(t.allowedCallers, {
    type: 'array',
    items: {
      enum: ['direct', 'code_execution_20250825', 'code_execution_20260120', 'code_execution_20260521'],
    },
  }),
});

const client = (): Options => ({
  ...shared(),
  input_examples: described(t.inputExamples, {
    type: 'array',
    items: { type: 'object' },
  }),
});

const custom = (): Options => ({
  ...client(),
  eager_input_streaming: flag(t.eagerStreaming),
});

const maxUses = (): JsonObject => count(t.maxUses);

const web = (): Options => ({
  max_uses: maxUses(),
  allowed_domains: texts(t.allowedDomains),
  blocked_domains: texts(t.blockedDomains),
});

const responseInclusion = (): JsonObject =>
  described(t.responseInclusion, {
    enum: ['full', 'excluded'],
  });

const memberOptions = (): Options => ({ enabled: flag(t.enabled, true), defer_loading: deferLoading() });

const members = (names: object): Options => ({
  configs: group(
    t.memberConfigs,
    Object.fromEntries(
      Object.keys(names).map((name) => [name, { type: 'object', properties: memberOptions() }]),
    ),
  ),
});

/** `since` gives the options for versions from a date on. */
const OPTIONS: Record<ToolFamily, (since: (date: string, options: Options) => Options) => Options> = {
  memory: client,
  bash: client,
  text_editor: (since) => ({
    ...since('20250728', { max_characters: count(t.maxCharacters) }),
    ...client(),
  }),
  computer: (since) => ({
    display_width_px: count(t.displayWidth),
    display_height_px: count(t.displayHeight),
    display_number: count(t.displayNumber, 0),
    ...since('20251124', { enable_zoom: flag(t.enableZoom) }),
    ...client(),
  }),
  computer_toolset: () => members(TOOLSET_MEMBERS.computer),
  browser_toolset: () => members(TOOLSET_MEMBERS.browser),
  wait: () => ({ max_wait_seconds: count(t.maxWait) }),
  web_search: (since) => ({
    ...web(),
    user_location: group(t.userLocation, {
      type: { const: 'approximate' },
      city: { type: 'string' },
      region: { type: 'string' },
      country: text(t.country),
      timezone: text(t.timezone),
    }),
    ...since('20260318', { response_inclusion: responseInclusion() }),
    ...shared(),
  }),
  web_fetch: (since) => ({
    ...web(),
    max_content_tokens: count(t.maxContent),
    citations: group(t.citations, { enabled: { type: 'boolean' } }),
    url_sources: described(t.urlSources, {
      type: 'object',
    }),
    ...since('20260309', { use_cache: flag(t.useCache, true) }),
    ...since('20260318', { response_inclusion: responseInclusion() }),
    ...shared(),
  }),
  code_execution: shared,
  tool_search: shared,
  advisor: () => ({
    model: described(t.advisorModel, { type: 'string', examples: Object.keys(MODELS) }),
    max_uses: maxUses(),
    max_tokens: count(t.advisorMaxTokens),
    caching: cacheControl(t.advisorCaching),
    ...shared(),
  }),
  mcp_toolset: () => ({
    mcp_server_name: text(t.mcpServerName),
    default_config: group(t.defaultConfig, memberOptions()),
    configs: described(t.toolConfigs, {
      type: 'object',
      additionalProperties: { type: 'object', properties: memberOptions() },
    }),
    tools: described(t.listedTools, { type: 'array' }),
  }),
};

export function optionsOf(definition: Json): Options {
  const family = familyOf(definition);
  const version = typeOf(definition).slice(-8);
  const own = family && OPTIONS[family]((date, options) => (version >= date ? options : {}));
  return { ...(isCustomTool(definition) ? custom() : own), cache_control: cacheControl(t.cacheControl) };
}

/** The members of a toolset, and whether each is on by default. */
export function membersOf(definition: Json): Readonly<Record<string, boolean>> | undefined {
  const toolset = toolsetNameOf(definition);
  return toolset && TOOLSET_MEMBERS[toolset];
}
