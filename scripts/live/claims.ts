// What each example claims to show, in a form that can be read off the real API's responses.
import { blocksOf, callerIdOf, typeOf } from '@/lib/protocol/blocks';
import { asObject, type JsonObject } from '@/lib/protocol/json';
import { usageOf } from '@/lib/protocol/usage';

export interface Claim {
  readonly shows: string;
  /** The most requests that it should take to be seen. */
  readonly requests: number;
  holds(responses: readonly JsonObject[]): boolean;
  /** In place of the example's own, to keep it cheap. */
  readonly params?: JsonObject;
}

const blocksIn = (response: JsonObject, type: string): JsonObject[] =>
  blocksOf(response)
    .filter((block) => typeOf(block) === type)
    .map(asObject);

const inSome = (shows: string, holds: (response: JsonObject) => boolean, requests = 1): Claim => ({
  shows,
  requests,
  holds: (responses) => responses.some(holds),
});

const calls = (name: string, requests?: number): Claim =>
  inSome(
    `a call to ${name}`,
    (response) => blocksIn(response, 'tool_use').some((call) => (call.toolset_name ?? call.name) === name),
    requests,
  );

const endsWith = (response: JsonObject, type: string): boolean => typeOf(blocksOf(response).at(-1)) === type;

export const CLAIMS: Readonly<Record<string, Claim>> = {
  refund: calls('find_order'),
  parallel: inSome('three calls in one response', (response) => blocksIn(response, 'tool_use').length >= 3),
  'server-tool': inSome(
    'a search and its result',
    (response) => blocksIn(response, 'web_search_tool_result').length > 0,
  ),
  // A real pause takes ten rounds of searching, which would cost more than all the rest.
  'pause-turn': { ...inSome('that its request is accepted', () => true), params: { max_tokens: 1 } },
  'mixed-turn': inSome(
    'a server call held up by a client call',
    (response) =>
      response.stop_reason === 'tool_use' &&
      blocksIn(response, 'server_tool_use').length > blocksIn(response, 'web_search_tool_result').length,
  ),
  errors: inSome(
    'a call that follows the advice of an error',
    (response) =>
      blocksIn(response, 'tool_use').some(({ input }) => asObject(input).account === 'Savings Plus'),
    3,
  ),
  programmatic: inSome('a call from code', (response) => blocksIn(response, 'tool_use').some(callerIdOf)),
  async: calls('wait', 2),
  'cut-off': inSome(
    'a call cut off by max_tokens',
    (response) => response.stop_reason === 'max_tokens' && endsWith(response, 'tool_use'),
  ),
  thinking: {
    shows: 'thinking with its text, and a cache read',
    requests: 3,
    holds: (responses) =>
      responses.some((response) => blocksIn(response, 'thinking').some(({ thinking }) => thinking)) &&
      responses.some((response) => usageOf(response)?.cacheRead),
  },
  memory: calls('memory'),
  'text-editor': calls('str_replace_based_edit_tool'),
  bash: calls('bash', 3),
  browser: calls('browser'),
  computer: calls('computer'),
  mcp: inSome('a call', (response) => response.stop_reason === 'tool_use'),
};
