import { ANY_JSON_SCHEMA } from '@/components/editor/props';
import { perLanguage } from '@/lib/messages/catalogue';
import t from '@/lib/messages/en/parameters';
import type { JsonObject } from '@/lib/protocol/json';
import { MODELS } from '@/lib/protocol/models';
import { cacheControl, described } from '@/lib/authoring/options';
import { EFFORTS, THINKING_TYPES } from '@/lib/authoring/request-params';

const object = (help: string, properties: JsonObject): JsonObject =>
  described(help, { type: 'object', properties });

/** For completion and help in the request's JSON. Any other key is let through. */
export const paramsSchema = perLanguage((): JsonObject => ({
  type: 'object',
  properties: {
    model: described(t.model, { type: 'string', examples: Object.keys(MODELS) }),
    max_tokens: described(t.maxTokens, { type: 'integer' }),
    system: described(t.system, {
      type: ['string', 'array'],
    }),
    tool_choice: object(t.toolChoice, {
      type: { enum: ['auto', 'any', 'tool', 'none'] },
      name: { type: 'string' },
      disable_parallel_tool_use: { type: 'boolean' },
    }),
    thinking: object(t.thinking, {
      type: { enum: THINKING_TYPES },
      budget_tokens: { type: 'integer' },
      display: { examples: ['summarized', 'omitted', 'updates', 'titles'] },
    }),
    output_config: object(t.outputConfig, {
      effort: { enum: [...EFFORTS, null] },
      format: { properties: { type: { const: 'json_schema' }, schema: ANY_JSON_SCHEMA } },
    }),
    cache_control: cacheControl(t.cacheControl),
    stop_sequences: described(t.stopSequences, {
      type: 'array',
      items: { type: 'string' },
    }),
    stream: described(t.stream, { type: 'boolean' }),
    metadata: object(t.metadata, { user_id: {} }),
    container: described(t.container, {}),
    service_tier: described(t.serviceTier, {
      examples: ['auto', 'standard_only'],
    }),
    speed: described(t.speed, {
      examples: ['standard', 'fast'],
    }),
    inference_geo: described(t.region, {}),
    mcp_servers: described(t.mcpServers, {
      type: 'array',
      items: {
        properties: {
          type: { const: 'url' },
          name: { type: 'string' },
          url: { type: 'string' },
          authorization_token: described(t.authorization, {}),
        },
      },
    }),
  },
}));
