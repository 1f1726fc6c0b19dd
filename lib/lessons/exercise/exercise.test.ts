import { expect, test } from 'vitest';
import { appendExchange, appendMessage } from '@/lib/conversation/append';
import { newConversation } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { pinsAt, withNote } from '@/lib/conversation/notes';
import { BLANK_SETUP } from '@/lib/conversation/setup';
import { TestRunner } from '@/lib/loop/test-runner';
import { createResultSources } from '@/lib/tools/sources';
import { exerciseFrom } from '.';
import { checkLesson } from '../check';
import { firstExample } from '../examples/refund';
import { Player } from '../player';
import { readLesson } from '../read';

const sources = createResultSources({ runMockJob: () => Promise.reject(new Error('Tests have no worker.')) });
const user = (content) => ({ role: 'user', content });
const say = (text) => ({ role: 'assistant', content: [{ type: 'text', text }] });
const round = (n, content = `Found ${n}`) => [
  { role: 'assistant', content: [{ type: 'tool_use', id: `toolu_${n}`, name: 'find', input: { n } }] },
  user([{ type: 'tool_result', tool_use_id: `toolu_${n}`, content }]),
];
const holding = (...messages) =>
  messages.reduce((c, message) => appendMessage(c, message), newConversation('A: b'));
const noted = (c, text, place) => withNote(c, `at ${place.message}`, { text, pins: pinsAt(c, place) });

async function made(conversation) {
  const lesson = readLesson(await exerciseFrom(conversation, sources));
  expect((await checkLesson(lesson, sources)).flatMap(({ faults }) => faults)).toEqual([]);
  return lesson;
}

test('a run is replayed with its results, and each note is in the step of its iteration', async () => {
  const runner = new TestRunner(firstExample());
  await runner.runAnswering(() => ({ content: 'The bank is shut.', isError: true }));
  const unruly = 'Hm\n## Heading\n---\n```\nnever closed';
  const withNotes = noted(noted(runner.conversation, 'A late order', { message: 0 }), unruly, { message: 4 });
  const lesson = await made(withNotes);
  expect(lesson.steps.slice(0, 2)).toMatchObject([
    { name: 'Iteration 1', text: 'A late order', solution: ['step', 'step'] },
    { name: 'Iteration 2', outcome: expect.stringContaining('> ## Heading') },
  ]);
  const { goal } = await new Player(lesson, sources).arriveAt(1);
  expect(historyOf(goal).messages[4].content).toMatchObject([
    { content: 'The bank is shut.', is_error: true },
  ]);
});

test('without notes there is a step for each prompt, and without a response there is no exercise', async () => {
  const { steps } = await made(holding(user('Go'), ...round(1), say('One'), user('More'), say('Two')));
  expect(steps).toMatchObject([
    { prompt: 'Go', solution: ['run'] },
    { prompt: 'More', solution: ['run'] },
  ]);
  await expect(exerciseFrom(holding(user('Go')), sources)).rejects.toThrow('Step until');
});

test('what the simulator cannot play becomes a question', async () => {
  const broken = holding(user('Go'), round(1)[0], user('Well?'));
  const failure = { type: 'overloaded_error', message: 'Busy.' };
  const failed = appendExchange(holding(user('Go')), 'api', BLANK_SETUP, { failure });
  const rightIn = ({ steps }) => steps.at(-1).choices.find(({ right }) => right).label;
  expect(rightIn(await made(broken))).toBe('The request fails');
  expect(rightIn(await made(appendMessage(broken, say('Sorry'))))).toBe('It answers without a tool');
  const lesson = await made(noted(failed, 'Try later', { message: 0, attempt: 0 }));
  expect(lesson.steps[0].outcome).toMatch(/overloaded_error[^]*Try later/);
});

test('a key in a result or a note is left out', async () => {
  const key = `sk-ant-api03-${'aB3x'.repeat(20)}`;
  const leaky = holding(user('Go'), ...round(1, key), say('Done'));
  const { source, steps } = await made(noted(leaky, `It gave ${key} away`, { message: 2 }));
  expect(source).not.toContain('aB3x');
  expect(steps[0]).toMatchObject({ solution: ['step', 'step'], outcome: expect.stringContaining('It gave') });
});

test('of a long run, only what leads up to a note is kept', async () => {
  const rounds = Array.from({ length: 400 }, (_, n) => round(n, 'x'.repeat(5000)));
  const long = holding(user('Go'), ...rounds.flat(), say('Done'));
  const { steps, source } = await made(noted(long, 'Here', { message: 402 }));
  expect(source.length).toBeLessThan(150_000);
  expect(steps).toMatchObject([
    { name: 'Iteration 201', text: expect.stringContaining('left out'), solution: ['step', 'step'] },
    { name: 'Iteration 401', solution: ['run'] },
  ]);
});
