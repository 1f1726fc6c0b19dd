import { expect, test } from 'vitest';
import { assembleResponses, parseSse } from './stream';

const open = (message = {}) => ({ type: 'message_start', message: { content: [], ...message } });
const start = (index, content_block) => ({ type: 'content_block_start', index, content_block });
const json = (index, partial_json) => ({
  type: 'content_block_delta',
  index,
  delta: { type: 'input_json_delta', partial_json },
});
const stop = (index, fields) => ({ type: 'content_block_stop', index, ...fields });
const CALL = { type: 'tool_use', id: 'a', name: 'write', input: {} };
const assemble = (...events) => assembleResponses(events)[0];

test('joins input fragments, and reads none as an empty input', () => {
  const { response, fragments } = assemble(
    open(),
    start(0, CALL),
    json(0, '{"id": 90071992'),
    json(0, '54740993}'),
    stop(0),
    start(1, CALL),
    stop(1),
  );
  expect(response.content.map(({ input }) => input)).toEqual([{ id: 9007199254740993n }, {}]);
  expect(fragments).toEqual({});
});

test.each([[[]], [[stop(0)]]])('cut-off input stays a fragment, case %#', (tail) => {
  const raw = '{"path":"a.txt","text":"hel';
  expect(assemble(open(), start(0, CALL), json(0, raw), ...tail)).toMatchObject({
    response: { content: [CALL] },
    fragments: { 0: raw },
    complete: false,
  });
});

test('keeps whole blocks from message_start', () => {
  const text = { type: 'text', text: 'Hi' };
  const { response } = assemble(open({ content: [CALL] }), start(0, text), stop(0));
  expect(response.content).toEqual([CALL, text]);
});

test('usage is overwritten only by fields that are not null', () => {
  const { response } = assemble(open({ usage: { input_tokens: 5, output_tokens: 1 } }), {
    type: 'message_delta',
    delta: { stop_reason: 'end_turn' },
    usage: { input_tokens: null, output_tokens: 9 },
  });
  expect(response).toMatchObject({ stop_reason: 'end_turn', usage: { input_tokens: 5, output_tokens: 9 } });
});

test('an incomplete block is set aside', () => {
  const { response } = assemble(open(), start(0, CALL), json(0, '{"a'), stop(0, { incomplete: true }));
  expect(response.content).toEqual([]);
  expect(response.incomplete_content).toMatchObject([{ type: 'incomplete_tool_use', partial_json: '{"a' }]);
});

test('skips unknown events, keeps an error, and tells responses apart', () => {
  const error = { type: 'error', error: { type: 'overloaded_error' } };
  const events = [{ type: 'ping' }, open(), { type: 'novel' }, error, open(), { type: 'message_stop' }];
  expect(assembleResponses(events)).toMatchObject([{ error, complete: false }, { complete: true }]);
});

test('reads CRLF, unreadable data and a last event without its blank line', () => {
  expect(parseSse('data: oops\r\n\r\ndata: {"type":"ping"}')).toEqual([
    { type: 'unreadable', data: 'oops' },
    { type: 'ping' },
  ]);
});
