import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { branchOf } from '@/lib/conversation/conversation';
import { resultSourceKindOf } from '@/lib/tools/kinds';
import { createResultSources } from '@/lib/tools/sources';
import { checkLesson } from './check';
import { isLesson } from './detect';
import { Player } from './player';
import { idOf, readLesson, textOfFile } from './read';

const V1 = readFileSync(new URL('fixtures/v1.lesson.md', import.meta.url), 'utf8');
const sources = createResultSources({});
const faultsOf = async (text) =>
  (await checkLesson(readLesson(text), sources)).flatMap(({ faults }) => faults);

test('version 1 reads and plays', async () => {
  expect(readLesson(V1).steps[1]).toMatchObject({
    name: 'Answer the call',
    text: 'Your app has paid the money back.',
    ask: 'What does it send next?',
    outcome: 'Every `tool_use` needs a `tool_result` in the next message.',
  });
  expect(await faultsOf(V1)).toEqual([]);
  expect(idOf(readLesson(V1))).toBe('own-0j4wtet');
});

test('a file with a byte order mark and CRLF reads the same', async () => {
  const saved = `\uFEFF${V1.replaceAll('\n', '\r\n')}`;
  expect(readLesson(saved)).toEqual(readLesson(V1));
  for (const name of ['a.md', 'A.Markdown', 'the pasted text'])
    expect(await isLesson({ name, blob: new Blob([saved]) })).toBe(true);
});

test.each([
  ['README.md', '# Notes\n\n---\n'],
  ['cassette.yml', '---\nhttp_interactions: []\n'],
])('%s is not taken for a lesson', async (name, text) => {
  expect(await isLesson({ name, blob: new Blob([text]) })).toBe(false);
});

test('a heading or a rule in a code block is code', () => {
  const code = '```yaml\n## Not a step\n\n---\n```';
  const { steps } = readLesson(V1.replace('Your app has paid the money back.', code));
  expect(steps[1]).toMatchObject({ text: code, ask: 'What does it send next?' });
});

test('a label may be a number, a comment may look like a heading, and any rule divides a step', () => {
  const text = V1.replace('label: A user message that says "Refunded"', 'label: 3').replace(
    'steps:',
    '## Steps\nsteps:',
  );
  expect(readLesson(text.replace('next?\n\n---', 'next?\n***')).steps[1]).toMatchObject({
    choices: [{ label: '3' }, {}],
    ask: 'What does it send next?',
  });
});

test.each(['Déjà\u00A0vu ?', 'Déjà vu ?'.normalize('NFD'), 'Déjà  vu ? ##'])(
  'the heading %j is that of the step whose name reads the same',
  (heading) => {
    const text = V1.replace('name: Answer the call', 'name: Déjà vu ?').replace('Answer the call', heading);
    expect(readLesson(text).steps[1].ask).toBe('What does it send next?');
  },
);

test('a number sign in quotes is text, and a comment is no fault', async () => {
  expect(await faultsOf(V1.replace(/prompt: .*/, 'prompt: "Order #1042" # 1 of 3'))).toEqual([]);
});

test.each(['latin1', 'utf16le'])(
  'a file in %s is refused, and not read with its accents lost',
  async (encoding) => {
    await expect(textOfFile(new Blob([Buffer.from(`${V1}Déjà`, encoding)]))).rejects.toThrow('not UTF-8');
  },
);

test('front matter that is left open is named as the cause', () => {
  expect(() => readLesson(V1.replace('---\n\n## Look', '\n## Look'))).toThrow(
    'must end with a line of `---`',
  );
});

/** Each fault is made by one replacement, and is reported on the line that holds the third text. */
test.each([
  ['version: 1', 'version: 2', 'version', 'a later Loopstep'],
  ['lang: en', 'lang: French', 'lang:', 'no language tag'],
  ['steps:', 'stpes:', 'stpes', 'Did you mean `steps`?'],
  ['solution: [run]', 'soluton: [run]', 'soluton', 'Did you mean `solution`?'],
  ['solution: [run]', 'solution: [rn]', '[rn]', 'run'],
  ['    solution: [run]\n', '', 'name: Look first', 'needs a `solution`'],
  ['        right: true\n', '', 'choices:', 'No choice is right'],
  ['in_order: true', 'inorder: true', 'inorder', 'Did you mean `in_order`?'],
  ['{ tool: find_order }', '{ tool: find_ordr }', 'find_ordr', 'Did you mean `find_order`?'],
  ['  find_order: {', '  find_ordr: {', 'find_ordr', 'is not defined'],
  ['stop_reason: end_turn', 'stop_reason: endturn', 'endturn', 'Did you mean `end_turn`?'],
  ['[back_to: 4]', '[{ back_to: 4, user: Hi }]', 'back_to', 'does one thing'],
  ['[back_to: 4]', '[backto: 4]', 'backto', 'Did you mean `back_to`?'],
  ['[back_to: 4]', '[tools: { refund: null }]', '[tools', 'is not defined'],
  ['[back_to: 4]', '[tools: ./tools.js]', '[tools', 'tools'],
  ['why: Plain text', 'why: `Plain` text', '`Plain`', 'Put quotes round'],
  ['lang: en', 'lang: en\nlang: fr', 'lang: fr', 'not valid YAML'],
  ['## Answer the call', '## Answer the cal', 'name: Answer', 'Did you mean `Answer the cal`?'],
  ['Your app has', '## Aside\nYour app has', '## Answer', 'Nothing under this heading'],
  ['What does it', '## Aside\nWhat does it', '## Aside', 'No step is named'],
  ['    input_schema:', '    inputschema:', 'inputschema', 'Did you mean `input_schema`?'],
  ['A-1042, cents: 4900', 'A-1042, cents: lots', 'lots', 'does not fit `issue_refund`'],
  ['Your app has', '```json\nYour app has', '```json', 'never closed'],
  ['lang: en', 'lang:\u00A0en', 'tools:', 'no-break space'],
  // These show only in play.
  ['prompt: Order A-1042', 'prompt: Order #1042', 'prompt:', 'for a comment'],
  ['input: { cents: 4900 }', 'input: { cents: 49 }', 'solution: [run]', '`cents` is 4900, and should be 49'],
  ['[user: [result: Refunded]]', '[user: Done]', 'label: A `tool_result`', 'got a 400'],
  ['[result: Refunded]', '[{ result: Refunded, call: 2 }]', 'call: 2', 'the last turn made 1'],
  ['[back_to: 4]', '[back_to: 40]', 'back_to', 'It has 6'],
  ['[back_to: 4]', '[back_to: 1]', 'The card has expired.', 'No call is waiting'],
])('%j as %j is refused', async (from, to, place, cause) => {
  const text = V1.replace(from, to);
  const [fault] = await faultsOf(text).catch((error) => [error]);
  expect(fault.reason).toContain(cause);
  expect(fault.line).toBe(text.split('\n').findIndex((line) => line.includes(place)) + 1);
});

test('a tool that would act outside the sandbox is left to the learner', async () => {
  const computer =
    '  - { type: computer_20250124, name: computer, display_width_px: 800, display_height_px: 600 }';
  const { start } = await new Player(
    readLesson(V1.replace('mocks:', `${computer}\nmocks:`)),
    sources,
  ).arriveAt(0);
  expect(branchOf(start).setup.tools.map(resultSourceKindOf)).toEqual(['mock', 'manual', 'manual']);
});
