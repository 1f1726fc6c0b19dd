import { expect, test } from 'vitest';
import { RULES } from '@/lib/contract/rules';
import { RUNNABLE_EXAMPLES } from '@/lib/lessons/examples';
import { jsonResponse, messageResponse, serve } from '@/lib/model/http';
import { errorBody } from '@/lib/protocol/failure';
import { DEFAULT_MODEL } from '@/lib/protocol/models';
import { simulatorSource } from '@/lib/simulator';
import { CHEAPEST_MODEL, Trial } from './trial';

const rule = (id) => RULES.find((other) => other.id === id);
const answering = (respond, limit = 1) =>
  new Trial({ kind: 'api', fetch: serve(respond) }, limit, CHEAPEST_MODEL);
const accept = (body) =>
  messageResponse(body, {
    model: body.model,
    role: 'assistant',
    content: [{ type: 'text', text: 'Yes.' }],
    stop_reason: 'end_turn',
    usage: { input_tokens: 1000, output_tokens: 0 },
  });
const fail = (status, message) => () => jsonResponse(errorBody(status, message), status);

test.each(RUNNABLE_EXAMPLES)('on the simulator, $id shows what it claims', async (example) => {
  const trial = new Trial(simulatorSource(await example.load()), 1, DEFAULT_MODEL);
  expect(await trial.tryExample(example)).toMatchObject({ kind: 'agrees' });
});

test.each([
  ['missing-result', accept, 'disagrees'],
  ['missing-result', fail(400, '`tool_use` ids were found without `tool_result` blocks'), 'agrees'],
  ['missing-result', fail(400, 'tools: Tool names must be unique.'), 'disagrees'],
  ['missing-result', fail(529, 'Overloaded'), 'untried'],
  ['thin-description', accept, 'agrees'],
  ['thin-description', fail(400, 'No.'), 'disagrees'],
  ['undeclared-tool', accept, 'settles'],
])('%s, case %#', async (id, respond, kind) => {
  expect(await answering(respond).tryRule(rule(id))).toMatchObject({ kind });
});

test('an example that only gets an answer has not shown its claim', async () => {
  expect(await answering(accept).tryExample(RUNNABLE_EXAMPLES[0])).toMatchObject({ kind: 'disagrees' });
});

test('stops sending before the limit', async () => {
  const trial = answering(accept, 0.003);
  const kinds = [];
  for (let count = 0; count < 30; count++) kinds.push((await trial.tryRule(rule('thin-description'))).kind);
  expect([kinds[0], kinds.at(-1)]).toEqual(['agrees', 'untried']);
  expect(trial.spent).toBeLessThanOrEqual(0.003);
});

test('gives up on a key that is refused', async () => {
  await expect(answering(fail(401, 'No.')).tryRule(RULES[0])).rejects.toThrow('key was refused');
});
