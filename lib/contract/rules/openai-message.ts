import t from '@/lib/messages/en/findings';
import { roleOf, typeOf } from '@/lib/protocol/blocks';
import { asList, asObject, isList, withFields, type Json } from '@/lib/protocol/json';
import { hasOpenAiShape, messageFromOpenAi } from '@/lib/protocol/openai';
import type { PairedMessage } from '@/lib/protocol/pairing';
import { remove, set, type Edit, type Fix } from '../edits';
import { QUESTION } from '../examples';
import { dotted, messagePath } from '../path';
import { memoByRound } from '../rounds';
import type { Rule } from '../rule';

const KEYS = new Set(['tool_calls', 'tool_call_id', 'function_call']);

const isResult = ({ role }: PairedMessage): boolean => role === 'tool' || role === 'function';
const isImageUrl = (block: Json): boolean => typeOf(block) === 'image_url';

function strayKeyOf(message: Json): string | undefined {
  for (const key in asObject(message)) if (KEYS.has(key)) return key;
  return undefined;
}

/** `input_text` and the like may be new to this API too, so they only warn, as unknown blocks. */
function isOpenAi({ message, role }: PairedMessage): boolean {
  if (strayKeyOf(message)) return true;
  if (role !== 'user' && role !== 'assistant') return hasOpenAiShape(message);
  return asList(asObject(message).content).some(isImageUrl);
}

const holdsOpenAi = memoByRound(({ turn, followUp }) => turn.some(isOpenAi) || followUp.some(isOpenAi));

export const openAiMessage: Rule = {
  id: 'openai-message',
  severity: 'error',
  get summary() {
    return t.openAiSummary;
  },
  get cause() {
    return t.openAiCause;
  },
  wording: [
    'Unexpected role "tool"',
    'tool_calls: Extra inputs',
    'tool_call_id: Extra inputs',
    "Input tag 'image_url'",
  ],
  example: {
    messages: [
      QUESTION,
      {
        role: 'assistant',
        content: null,
        tool_calls: [
          { id: 'call_1', type: 'function', function: { name: 'get_weather', arguments: '{"city":"Oslo"}' } },
        ],
      },
      { role: 'tool', tool_call_id: 'call_1', content: '4 °C, rain' },
    ],
  },

  request({ rounds }) {
    const found = rounds
      .filter(holdsOpenAi)
      .flatMap(({ turn, followUp }) => [...turn, ...followUp].filter(isOpenAi));
    const first = found.find(isResult) ?? found[0];
    if (!first) return undefined;
    const path = messagePath(first);
    const key = strayKeyOf(first.message);
    const hasOwnRole = first.role !== 'user' && first.role !== 'assistant';
    return {
      path,
      message: t.openAiMessages({ count: found.length }),
      apiError: hasOwnRole
        ? `messages: Unexpected role "${first.role}". Allowed roles are "user" or "assistant".`
        : key
          ? `${dotted(path)}.${key}: Extra inputs are not permitted`
          : `${dotted(path)}.content: Input tag 'image_url' found using 'type' does not match any of the expected tags`,
      fix: () => convert(found),
    };
  },
};

function convert(found: readonly PairedMessage[]): Fix {
  const dropped: string[] = [];
  const edits: Edit[] = [];
  let results: Json[] = [];
  for (const entry of found) {
    const path = messagePath(entry);
    if (isResult(entry) && entry.results.length > 0) {
      edits.push(set([...path, 'role'], 'user'));
      continue;
    }
    const converted = messageFromOpenAi(entry.message, (what) => dropped.push(`${what} at ${dotted(path)}`));
    if (!isResult(entry) || !isList(converted.content) || roleOf(converted) !== 'user')
      edits.push(set(path, converted));
    else if (entry.turnStart < entry.index && results.length > 0) {
      results.push(...converted.content);
      edits.push(remove(path));
    } else {
      results = [...converted.content];
      edits.push(set(path, withFields(converted, { content: results })));
    }
  }
  return { title: t.convertOpenAi, edits, dropped };
}
