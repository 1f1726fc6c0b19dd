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

const DEFER_LOADING = flag('Keeps the tool out of the prompt until a tool search finds it.');

const SHARED: Options = {
  strict: flag('The API holds every call to the schema, which must then keep to a subset of JSON Schema.'),
  defer_loading: DEFER_LOADING,
  allowed_callers: described('Who may call it: Claude itself (`direct`), or code that Claude runs.', {
    type: 'array',
    items: {
      enum: ['direct', 'code_execution_20250825', 'code_execution_20260120', 'code_execution_20260521'],
    },
  }),
};

const CLIENT: Options = {
  ...SHARED,
  input_examples: described('Sample inputs for Claude to go by. Each must fit the schema.', {
    type: 'array',
    items: { type: 'object' },
  }),
};

const CUSTOM: Options = {
  ...CLIENT,
  eager_input_streaming: flag('Streams the input as it is written, unchecked, so it may not be valid JSON.'),
};

const MAX_USES = count('The most calls in one request.');

const WEB: Options = {
  max_uses: MAX_USES,
  allowed_domains: texts('Only these domains, without a scheme. Not together with `blocked_domains`.'),
  blocked_domains: texts('Never these domains. Not together with `allowed_domains`.'),
};

const RESPONSE_INCLUSION = described('`excluded` leaves out of the response what only code has read.', {
  enum: ['full', 'excluded'],
});

const MEMBER: Options = { enabled: flag('Whether Claude may call it.', true), defer_loading: DEFER_LOADING };

const members = (names: object): Options => ({
  configs: group(
    'Switches single members of the toolset on or off.',
    Object.fromEntries(Object.keys(names).map((name) => [name, { type: 'object', properties: MEMBER }])),
  ),
});

/** `since` gives the options for versions from a date on. */
const OPTIONS: Record<ToolFamily, (since: (date: string, options: Options) => Options) => Options> = {
  memory: () => CLIENT,
  bash: () => CLIENT,
  text_editor: (since) => ({
    ...since('20250728', { max_characters: count('`view` shows at most this much of a file.') }),
    ...CLIENT,
  }),
  computer: (since) => ({
    display_width_px: count('The width of the screen, in pixels.'),
    display_height_px: count('The height of the screen, in pixels.'),
    display_number: count('The X11 display.', 0),
    ...since('20251124', { enable_zoom: flag('Lets Claude look closely at a part of the screen.') }),
    ...CLIENT,
  }),
  computer_toolset: () => members(TOOLSET_MEMBERS.computer),
  browser_toolset: () => members(TOOLSET_MEMBERS.browser),
  wait: () => ({ max_wait_seconds: count('Claude is told this limit. Your app has to enforce it.') }),
  web_search: (since) => ({
    ...WEB,
    user_location: group('Where to search from.', {
      type: { const: 'approximate' },
      city: { type: 'string' },
      region: { type: 'string' },
      country: text('Two letters, such as `NO`.'),
      timezone: text('Such as `Europe/Oslo`.'),
    }),
    ...since('20260318', { response_inclusion: RESPONSE_INCLUSION }),
    ...SHARED,
  }),
  web_fetch: (since) => ({
    ...WEB,
    max_content_tokens: count('A page is cut to about this length.'),
    citations: group('Lets Claude cite passages of the pages.', { enabled: { type: 'boolean' } }),
    url_sources: described('Where URLs may come from, such as `{"server_tool_results": {"type": "none"}}`.', {
      type: 'object',
    }),
    ...since('20260309', { use_cache: flag('Allows a stored copy of a page.', true) }),
    ...since('20260318', { response_inclusion: RESPONSE_INCLUSION }),
    ...SHARED,
  }),
  code_execution: () => SHARED,
  tool_search: () => SHARED,
  advisor: () => ({
    model: described('The model that gives the advice.', { type: 'string', examples: Object.keys(MODELS) }),
    max_uses: MAX_USES,
    max_tokens: count('The longest that one piece of advice may be.'),
    caching: cacheControl("Caches the advisor's own prompt between calls."),
    ...SHARED,
  }),
  mcp_toolset: () => ({
    mcp_server_name: text("The `name` of an entry in the request's `mcp_servers`."),
    default_config: group("For each of the server's tools that `configs` does not name.", MEMBER),
    configs: described('By the name of a tool, such as `{"delete_page": {"enabled": false}}`.', {
      type: 'object',
      additionalProperties: { type: 'object', properties: MEMBER },
    }),
    tools: described("The server's tools as you have them listed.", { type: 'array' }),
  }),
};

const CACHE_CONTROL = cacheControl('Caches the tools up to and including this one.');

export function optionsOf(definition: Json): Options {
  const family = familyOf(definition);
  const version = typeOf(definition).slice(-8);
  const own = family && OPTIONS[family]((date, options) => (version >= date ? options : {}));
  return { ...(isCustomTool(definition) ? CUSTOM : own), cache_control: CACHE_CONTROL };
}

/** The members of a toolset, and whether each is on by default. */
export function membersOf(definition: Json): Readonly<Record<string, boolean>> | undefined {
  const toolset = toolsetNameOf(definition);
  return toolset && TOOLSET_MEMBERS[toolset];
}
