import { DEFAULT_PARAMS } from '@/lib/conversation/setup';
import { textBlock, typeOf } from '@/lib/protocol/blocks';
import { asList, isList, isObject, textOrJson, type Json } from '@/lib/protocol/json';
import { malformed } from '../blocks';
import type { Fix } from '../edits';
import { dropField, replaceWith, setField } from '../fixes';
import { kindOfValue, wrongKind, type ValueKind } from '../phrases';
import type { CheckedRequest } from '../request';
import type { RuleFindings, Rule } from '../rule';

const KINDS: Readonly<Record<string, ValueKind>> = {
  model: 'a string',
  max_tokens: 'a number',
  messages: 'a list',
  tools: 'a list',
  system: 'a list',
  thinking: 'an object',
};

export const requestShape: Rule = {
  id: 'request-shape',
  severity: 'error',
  summary:
    'A request has `model`, `max_tokens` and `messages`. An optional field is left out, not set to null.',
  cause:
    'An unset option was serialised as null, or the request was written for an API in which the field is optional.',
  wording: [
    'max_tokens: Field required',
    'model: Field required',
    'tools: Input should be',
    'system: Input should be',
    'messages: Input should be',
    'thinking: Input should be',
  ],
  example: { system: null },

  request: (request) => [
    missing(request),
    Object.entries(KINDS).map(([key, kind]) => {
      const value = request.params[key];
      const isFine =
        value === undefined || kindOfValue(value) === kind || (key === 'system' && typeof value === 'string');
      if (isFine) return undefined;
      const fix = mend(key, value);
      return { ...wrongKind([key], value, kind), fix: fix && (() => fix) };
    }),
    asList(request.params.system).map((block, index) => malformed(block, ['system', index])),
  ],
};

function missing({ as, params, pairing }: CheckedRequest): RuleFindings {
  const absent = ['model', 'max_tokens'].filter((key) => params[key] === undefined);
  // A bare history has neither, and the body for a cloud platform names its model elsewhere.
  if (as === 'record' || (as === 'file' && absent.length === 2) || params.anthropic_version) return undefined;
  return absent.map((key) => ({
    ...wrongKind([key], undefined, KINDS[key] ?? 'a string'),
    // A finished conversation is often saved with its model alone.
    ending: pairing.entries.at(-1)?.role === 'assistant',
    ...(key === 'max_tokens' && { fix: () => setField([key], DEFAULT_PARAMS.max_tokens ?? null) }),
  }));
}

function mend(key: string, value: Json): Fix | undefined {
  if (key === 'max_tokens')
    return typeof value === 'string' && Number(value) > 0 ? setField([key], Number(value)) : undefined;
  if (key === 'model') return undefined;
  if (key === 'messages') {
    const message = typeof value === 'string' ? { role: 'user', content: value } : value;
    return isObject(message) ? replaceWith('Make it a list of one message', [key], [message]) : undefined;
  }
  if (value === null || isList(value) || key === 'thinking') return dropField([key]);
  if (key === 'tools')
    return isObject(value) && value.name ? replaceWith('Put it in a list', [key], [value]) : undefined;
  return replaceWith('Put it in a list', [key], [typeOf(value) ? value : textBlock(textOrJson(value))]);
}
