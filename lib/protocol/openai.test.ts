import { expect, test } from 'vitest';
import { messagesFromOpenAi, toolChoiceFromOpenAi, toolFromOpenAi } from './openai';

const call = (id: string, text: string) => ({
  id,
  type: 'function',
  function: { name: 'f', arguments: text },
});

test('parallel results gather in one message, and the system prompt is lifted out', () => {
  const prompt = { role: 'user', content: 'Go' };
  const { system, messages } = messagesFromOpenAi([
    { role: 'developer', content: 'Be brief.' },
    prompt,
    {
      role: 'assistant',
      content: null,
      tool_calls: [call('a', '{"n":12345678901234567890}'), call('b', '{"n')],
    },
    { role: 'tool', tool_call_id: 'a', content: '1' },
    { role: 'tool', tool_call_id: 'b', content: '2' },
  ]);
  expect(system).toBe('Be brief.');
  expect(messages[0]).toBe(prompt);
  expect(messages.slice(1)).toEqual([
    {
      role: 'assistant',
      content: [
        { type: 'tool_use', id: 'a', name: 'f', input: { n: 12345678901234567890n } },
        { type: 'tool_use', id: 'b', name: 'f', input: '{"n' },
      ],
    },
    {
      role: 'user',
      content: [
        { type: 'tool_result', tool_use_id: 'a', content: '1' },
        { type: 'tool_result', tool_use_id: 'b', content: '2' },
      ],
    },
  ]);
});

test('an image at a data URL becomes base64, and a field with no place is reported', () => {
  const lost: string[] = [];
  const image = { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } };
  const { messages } = messagesFromOpenAi([{ role: 'user', name: 'a', content: [image] }], (what) =>
    lost.push(what),
  );
  expect(messages).toEqual([
    {
      role: 'user',
      content: [{ type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'AAAA' } }],
    },
  ]);
  expect(lost).toEqual(['the message field `name`']);
});

test('tools and choices convert in both spellings', () => {
  const spec = { name: 'f', description: 'd', parameters: { type: 'object' } };
  const converted = { name: 'f', description: 'd', input_schema: { type: 'object' } };
  expect(toolFromOpenAi({ type: 'function', function: spec })).toStrictEqual(converted);
  expect(toolFromOpenAi({ type: 'function', ...spec, strict: false })).toStrictEqual(converted);
  expect(toolFromOpenAi(converted)).toBe(converted);
  expect(toolChoiceFromOpenAi('required')).toEqual({ type: 'any' });
  expect(toolChoiceFromOpenAi({ type: 'function', function: { name: 'f' } })).toEqual({
    type: 'tool',
    name: 'f',
  });
});
