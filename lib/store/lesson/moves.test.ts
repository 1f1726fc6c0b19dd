import 'fake-indexeddb/auto';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { forkWithEdit } from '@/lib/conversation/edit';
import { branchOf, withBranch, withSetup } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { builtIn } from '@/lib/lessons/built-in';
import { LESSON_IDS } from '@/lib/lessons/catalogue';
import { withChange } from '@/lib/lessons/changes';
import { labelOf } from '@/lib/protocol/tools';
import { SCENARIOS } from '@/lib/simulator/scenarios';
import { continueFrom, run, step } from '../controls';
import { useModel } from '../model';
import { currentConversation, updateConversation } from '../workbench';
import { useLessonProgress } from './progress';
import { carryIntoWorkbench, choose, goToStep, showSolution, startLesson, useLesson } from '.';

vi.hoisted(() => {
  const saved = new Map();
  const storage = {
    getItem: (key) => saved.get(key) ?? null,
    setItem: (key, value) => saved.set(key, value),
    removeItem: (key) => saved.delete(key),
  };
  vi.stubGlobal('localStorage', storage);
  vi.stubGlobal('sessionStorage', storage);
  vi.stubGlobal('window', { localStorage: storage });
});
vi.mock('../saving', async (original) => ({ ...(await original()), startSaving() {} }));
vi.mock('../crash-guard');
vi.mock('../local-server', async (original) => ({ ...(await original()), connectLocalServer() {} }));
// A Step streams at a pace for people to watch.
vi.mock('@/lib/simulator', async (original) => {
  const simulator = await original();
  return { ...simulator, simulatorSource: (conversation) => simulator.simulatorSource(conversation) };
});

const open = () => useLesson.getState().open;
const messagesOf = (conversation = currentConversation()) => historyOf(conversation).messages;
const pick = (list, n) => list[n % list.length];
const change = (make) => (n) => updateConversation(make(n));
const say = (user) => (conversation) => withChange(conversation, { user });
const setParams = (request) => (conversation) => withChange(conversation, { request });
const editTools = (fields) => (conversation) => {
  const names = branchOf(conversation).setup.tools.map(({ definition }) => labelOf(definition));
  return withChange(conversation, { tools: Object.fromEntries(names.map((name) => [name, fields])) });
};
const answer =
  ({ content, isError }) =>
  (conversation) =>
    historyOf(conversation)
      .pairing.openCalls()
      .some(({ side }) => side === 'client')
      ? withChange(conversation, { result: content, is_error: isError })
      : conversation;
const start = (id, source = builtIn(id, 'en').source) =>
  startLesson(id, source, { onLeave() {}, onFailure: expect.unreachable });
const edit = (n, content, keepsLater) => (conversation) => {
  const messages = messagesOf(conversation);
  const index = n % messages.length;
  if (messages.length === 0) return conversation;
  return forkWithEdit(conversation, { index, message: { ...messages[index], content }, keepsLater });
};

const MOVES = {
  step,
  run,
  fork: (n) => continueFrom(n % (messagesOf().length + 1)),
  switchBranch: change((n) => (conversation) => ({
    ...conversation,
    current: n % conversation.branches.length,
  })),
  untick: change(
    () => (conversation) =>
      withSetup(conversation, (setup) => ({
        ...setup,
        tools: setup.tools.map((tool) => ({ ...tool, enabled: !tool.enabled })),
      })),
  ),
  describe: change((n) =>
    editTools({ description: pick(['Gives the weather in a city.', 'Does things.'], n) }),
  ),
  param: change((n) =>
    setParams(
      pick(
        [
          { max_tokens: 5 },
          { max_tokens: 4096 },
          { tool_choice: { type: 'none' } },
          { model: 'claude-haiku-5-5', tool_choice: { type: 'any' } },
        ],
        n,
      ),
    ),
  ),
  say: change((n) => say(pick(['Thanks!', "What's the weather in Rome?"], n))),
  answer: change((n) =>
    answer(
      pick(
        [
          { content: 'Raining frogs' },
          { content: '' },
          { content: 'KeyError', isError: true },
          { content: 'Did you mean "Oslo"?', isError: true },
        ],
        n,
      ),
    ),
  ),
  edit: change((n) => edit(n, 'Hello', n % 3 === 0)),
  scenario: change((n) => (conversation) => ({
    ...conversation,
    simulation: { ...conversation.simulation, next: pick(Object.keys(SCENARIOS), n) },
  })),
  writeTurn() {
    useModel.setState({ choice: 'you' });
    updateConversation((conversation) => withBranch(conversation, { reply: { text: 'Done.', calls: [] } }));
    return step();
  },
};

const text = (index) => JSON.stringify(messagesOf()[index]) ?? '';
const has = (index, word) => text(index).includes(word);
const calls = (index) => has(index, '"type":"tool_use"');
const answers = (index) => has(index, '"role":"assistant"') && !calls(index);
const sent = (word) => JSON.stringify(currentConversation().tree.setups).includes(word);

/** What each step's words say has happened, written apart from its own checks. Null where only a choice may pass it. */
const CLAIMS = {
  contract: [
    () => calls(1),
    () => has(2, 'tool_result') && answers(3),
    () => has(2, 'frogs') && has(3, 'frogs'),
  ],
  schemas: [
    null,
    () => calls(1) && sent('weather'),
    () => calls(1) && sent('"strict":true'),
    () => calls(1) && sent('tool_choice'),
  ],
  loop: [() => calls(1) && has(2, 'tool_result'), null, () => has(4, 'tool_result') && answers(5)],
  parallel: [null, () => text(2).split('tool_result').length === 4 && answers(3), null],
  errors: [
    () => has(2, '"is_error":true') && calls(3),
    () => has(4, '"is_error":true') && calls(5) && has(5, 'Oslo'),
  ],
  'where-tools-run': [
    null,
    () => !has(2, 'tool_result') && answers(3),
    () => calls(1) && sent('bash_2025'),
    null,
  ],
  'pause-turn': [
    () => text(1).split('server_tool_use').length === 4,
    () => has(2, 'web_search_tool_result') && answers(2),
  ],
  'mixed-turn': [null, () => has(3, 'web_search_tool_result'), null],
  endings: [
    () => calls(1) && currentConversation().tree.exchanges.some(({ fragments }) => fragments),
    () => calls(1),
    null,
    () => calls(1),
  ],
  'when-to-use': [
    () => calls(1) && answers(3),
    () => answers(1) && has(1, '144'),
    () => calls(1),
    () => has(1, 'server_tool_use'),
    () => calls(1),
  ],
  'broken-traces': [null, null, null, null, null, null],
};

/** A step as the learner finds it, less what differs from one opening to the next. */
const situation = () => ({
  messages: messagesOf(),
  params: branchOf(currentConversation()).setup.params,
  tools: branchOf(currentConversation()).setup.tools.map(({ key, ...tool }) => tool),
  simulation: currentConversation().simulation,
  source: useModel.getState().choice,
  standing: open().standing,
});

/** Tries every choice from wherever the learner has got to. */
async function verdicts() {
  const passes = [];
  for (const choice of open().step.choices ?? []) {
    await choose(open(), choice);
    passes.push(open().wrong !== choice);
  }
  return passes;
}

const moves = fc.array(
  fc.tuple(
    fc.oneof(
      fc.constantFrom('step', 'run'),
      fc.constantFrom(...Object.keys(MOVES)),
      fc.constantFrom(...Object.keys(MOVES)),
    ),
    fc.nat(50),
  ),
  { minLength: 1, maxLength: 7 },
);
const WALKS = Number(process.env.LOOPSTEP_WALKS ?? 10);

describe.each(LESSON_IDS)('%s', (id) => {
  test('whatever the learner does, each step opens sound and is judged truly', async () => {
    const leave = start(id);
    await vi.waitUntil(open, { timeout: 30_000, interval: 5 });
    const clean = [];
    for (const index of open().lesson.steps.keys()) {
      await goToStep(open(), index);
      clean.push({ situation: situation(), verdicts: await verdicts() });
    }

    const walks = fc.array(moves, { minLength: clean.length, maxLength: clean.length });
    const holds = fc.asyncProperty(walks, async (walk) => {
      for (const [index, moves] of walk.entries()) {
        await goToStep(open(), index);
        expect(situation()).toEqual(clean[index].situation);
        for (const [move, n] of moves) {
          const wasDone = open().standing === 'done';
          await MOVES[move](n);
          if (!wasDone && open().standing === 'done')
            expect(CLAIMS[id][index]?.(), `step ${index + 1}`).toBe(true);
        }
        expect(await verdicts()).toEqual(clean[index].verdicts);
        if (open().step.solution) showSolution(open());
        expect(open().standing).toBe('done');
      }
    });
    await fc.assert(holds, { seed: 13, numRuns: WALKS }).finally(leave);
  }, 600_000);
});

test.each([
  ['a Run past the end of a task passes it', 'loop', ['run'], 'done'],
  ['a response without the call is not taken for one', 'contract', ['untick', 'step'], 'astray'],
  ['a turn that the learner wrote is not the pause', 'pause-turn', ['writeTurn'], 'astray'],
  ['a broken trace is not mended by leaving it', 'broken-traces', ['fork', 'step'], 'under-way'],
])('%s', async (_name, id, moves, standing) => {
  const leave = start(id);
  await vi.waitUntil(open, { timeout: 30_000, interval: 5 });
  await goToStep(open(), 0);
  for (const move of moves) await MOVES[move](1);
  expect(open().standing).toBe(standing);
  leave();
});

describe("a teacher's lesson", () => {
  const source = readFileSync('lib/lessons/fixtures/v1.lesson.md', 'utf8');
  const give = (content, isError) => updateConversation(answer({ content, isError }));
  const at = async (index, text = source) => {
    onTestFinished(start('own', text));
    await vi.waitUntil(open, { timeout: 30_000, interval: 5 });
    await goToStep(open(), index);
  };

  test('is passed by any way that meets `expect`', async () => {
    await at(0);
    await run();
    expect(open().standing).toBe('done');
    await goToStep(open(), 2);
    give('Timed out. Try again.', true);
    await run();
    expect(open().standing).toBe('under-way');
    give('Declined.', true);
    await run();
    expect(open().standing).toBe('done');
  });

  test('records the next step before playing it, so that a reload finds it', async () => {
    await at(0);
    const going = goToStep(open(), 1);
    expect(useLessonProgress.getState().lessons.own.step).toBe(1);
    await going;
  });

  test('is kept in the workbench once by a double click', async () => {
    await at(0);
    carryIntoWorkbench();
    const { id } = currentConversation();
    carryIntoWorkbench();
    expect(currentConversation().id).toBe(id);
  });

  test('goes astray once the turn ends without it', async () => {
    await at(2);
    give('Paid.');
    await run();
    expect(open().standing).toBe('astray');
  });

  test('is not passed by a limit that holds only because the run is young', async () => {
    await at(
      2,
      source.replace('result: { is_error: true }\n      stop_reason: end_turn', 'never: [find_order]'),
    );
    give('Paid.');
    await step();
    expect(open().standing).toBe('under-way');
    await step();
    expect(open().standing).toBe('done');
  });
});
