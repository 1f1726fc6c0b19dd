import { TreeBuilder, applyUpdate } from '@/lib/conversation/builder';
import { ExchangeLog, type LoggedExchange } from '@/lib/conversation/builder/log';
import type { Conversation } from '@/lib/conversation/conversation';
import type { Json, JsonObject } from '@/lib/protocol/json';
import { estimateBlock } from './context';

/** $1 a million tokens in, $5 out, $0.10 read from the cache and $1.25 written to it. */
export const MODEL = 'claude-haiku-4-5';

export const words = (tokens: number, letter = 'x'): string => letter.repeat(4 * tokens);

/** A block that is estimated at exactly this many tokens. */
const sized = (tokens: number, make: (filling: string) => JsonObject): JsonObject =>
  make(words(tokens - estimateBlock(make(''))));

export const prompt = (tokens: number, letter?: string): Json => ({
  role: 'user',
  content: words(tokens, letter),
});

export const call = (id: string, name: string, tokens = 50): Json =>
  sized(tokens, (filling) => ({ type: 'tool_use', id, name, input: { path: 'src/a.ts', filling } }));

export const result = (id: string, tokens: number, is_error = false): Json =>
  sized(tokens, (content) => ({ type: 'tool_result', tool_use_id: id, content, is_error }));

export const turn = (...content: Json[]): JsonObject => ({ role: 'assistant', content });
export const results = (...content: Json[]): Json => ({ role: 'user', content });
export const said = (text: string): JsonObject => turn({ type: 'text', text });

export function exchange(
  messages: readonly Json[],
  reply: JsonObject,
  [read, written, uncached, output]: readonly number[],
  { request, ...rest }: Partial<LoggedExchange> = {},
): LoggedExchange {
  const usage = {
    cache_read_input_tokens: read,
    cache_creation_input_tokens: written,
    input_tokens: uncached,
    output_tokens: output,
  };
  return {
    request: { model: MODEL, messages, ...request },
    response: { ...reply, model: MODEL, stop_reason: 'end_turn', ...(read !== undefined && { usage }) },
    ...rest,
  };
}

/** The exchanges as a log would give them, in one conversation. */
export function logged(exchanges: readonly LoggedExchange[]): Conversation {
  const [log, builder] = [new ExchangeLog(), new TreeBuilder('test')];
  for (const one of exchanges) log.add(one, () => builder);
  return applyUpdate(undefined, builder.takeUpdate());
}

/** The conversation after each of the exchanges, as an attached program would make it. */
export function growing(exchanges: readonly LoggedExchange[]): Conversation[] {
  const [log, builder] = [new ExchangeLog(), new TreeBuilder('test')];
  let conversation: Conversation | undefined;
  return exchanges.map((one) => {
    log.add(one, () => builder);
    return (conversation = applyUpdate(conversation, builder.takeUpdate()));
  });
}
