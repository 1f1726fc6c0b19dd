import { isObject, tryParseJson, type Json } from '@/lib/protocol/json';
import type { Fix } from '../edits';
import { call, exchange, result } from '../examples';
import { replaceWith } from '../fixes';
import { blockPath, type Path } from '../path';
import { apiPath, kindOfValue, wrongKind } from '../phrases';
import type { Rule } from '../rule';

export const callInput: Rule = {
  id: 'call-input',
  severity: 'error',
  summary: 'A call’s `input` is an object, even when the tool takes nothing.',
  cause:
    'The streamed `partial_json` was stored without being parsed, or was cut off by `max_tokens`. Parse it when the block stops, and read an empty buffer as `{}`.',
  wording: [
    'input: Input should be a valid dictionary',
    'input: Input should be an object',
    'input: Field required',
  ],
  example: exchange([call({ input: '{"city": "Oslo"}' })], [result()]),

  call(made) {
    const { input, type } = made.block;
    if (isObject(input)) return undefined;
    const path = blockPath(made, 'input');
    const isText = typeof input === 'string' && input.trim() !== '';
    const found = isText
      ? isObject(decoded(input))
        ? 'JSON text'
        : 'text that is not a whole JSON object'
      : kindOfValue(input);
    return {
      ...wrongKind(path, input, 'an object', apiPath(blockPath(made), type, 'input')),
      message: `\`input\` is ${found}. It must be an object.`,
      fix: () => asInput(path, input),
    };
  },
};

/** Some layers serialise what is already text. */
function decoded(value: Json | undefined): Json | undefined {
  const parsed = typeof value === 'string' ? tryParseJson(value) : undefined;
  return parsed === undefined ? value : decoded(parsed);
}

function asInput(path: Path, input: Json | undefined): Fix {
  const value = decoded(input);
  if (isObject(value)) return replaceWith('Parse the text', path, value);
  const isEmpty =
    value == null || (typeof value === 'string' && !value.trim()) || (Array.isArray(value) && !value.length);
  if (isEmpty) return replaceWith('Make it `{}`', path, {});
  const key = typeof value === 'string' ? 'INVALID_JSON' : 'value';
  return replaceWith(`Keep it inside an object, under \`${key}\``, path, { [key]: value });
}
