import { ANY_JSON_SCHEMA } from '@/components/editor/props';
import type { JsonObject } from '@/lib/protocol/json';
import { MODELS } from '@/lib/protocol/models';
import { cacheControl, described } from '@/lib/authoring/options';
import { EFFORTS, THINKING_TYPES } from '@/lib/authoring/request-params';

const object = (help: string, properties: JsonObject): JsonObject =>
  described(help, { type: 'object', properties });

/** For completion and help in the request's JSON. Any other key is let through. */
export const PARAMS_SCHEMA: JsonObject = {
  type: 'object',
  properties: {
    model: described('Any model id, listed here or not.', { type: 'string', examples: Object.keys(MODELS) }),
    max_tokens: described('The longest that one response may be, thinking included.', { type: 'integer' }),
    system: described('Instructions for the whole conversation: text, or a list of text blocks.', {
      type: ['string', 'array'],
    }),
    tool_choice: object('Whether Claude may, must or must not call a tool.', {
      type: { enum: ['auto', 'any', 'tool', 'none'] },
      name: { type: 'string' },
      disable_parallel_tool_use: { type: 'boolean' },
    }),
    thinking: object('Whether Claude thinks before it answers, and how much of that is shown.', {
      type: { enum: THINKING_TYPES },
      budget_tokens: { type: 'integer' },
      display: { examples: ['summarized', 'omitted', 'updates', 'titles'] },
    }),
    output_config: object('How hard Claude works, and the shape of its final text.', {
      effort: { enum: [...EFFORTS, null] },
      format: { properties: { type: { const: 'json_schema' }, schema: ANY_JSON_SCHEMA } },
    }),
    cache_control: cacheControl('Caches the request up to its last block.'),
    stop_sequences: described('Claude stops as soon as it writes one of these.', {
      type: 'array',
      items: { type: 'string' },
    }),
    stream: described('Whether the response comes as a stream of events.', { type: 'boolean' }),
    metadata: object('About the request. Claude does not see it.', { user_id: {} }),
    container: described(
      'The code execution container to go on with. Loopstep carries it forward itself.',
      {},
    ),
    service_tier: described('Whether priority capacity may be used.', {
      examples: ['auto', 'standard_only'],
    }),
    speed: described('`fast` trades price for speed, on models that offer it.', {
      examples: ['standard', 'fast'],
    }),
    inference_geo: described('The region in which the model runs.', {}),
    mcp_servers: described('The servers that `mcp_toolset` tools name.', {
      type: 'array',
      items: {
        properties: {
          type: { const: 'url' },
          name: { type: 'string' },
          url: { type: 'string' },
          authorization_token: described('Taken out of this text, and held by this tab only.', {}),
        },
      },
    }),
  },
};
