// The shape of a lesson's front matter. What it shares with a suite is taken from the suite's schema.
import { asObject, type JsonObject } from '@/lib/protocol/json';
import { propertiesOf } from '@/lib/protocol/schema';
import { SCENARIOS } from '@/lib/simulator/scenarios';
import { SCHEMA_PARTS } from '@/lib/suites/schema';
import { AIDS, LESSON_VERSION } from './file';

const { text, flag, count, list, fields, either, suiteCase, betas, mocks, mock } = SCHEMA_PARTS;
const { request, tools: toolsOrPath, prompt, messages, script, expect } = asObject(suiteCase.properties);

/** A lesson is played as it opens, so that work is bounded. */
const few = (description: string, items: JsonObject): JsonObject => ({
  ...list(description, items),
  maxItems: 50,
});
const words = (description: string): JsonObject => text(description, { minLength: 1 });

// A lesson names no file and no module.
const tools = { ...asObject(toolsOrPath), type: 'array' };
const opening = { request, tools, mocks, prompt, messages, script };

const goal = fields('What must hold of the messages that the step adds.', {
  ...propertiesOf(expect),
  stop_reason: text('Why the last response stopped.'),
  request: { description: 'A subset of the last request.', type: 'object' },
  result: fields('The last result.', {
    is_error: flag('It is an error, or is not.'),
    contains: text('It holds this text.'),
    matches: text('It matches this regular expression.'),
  }),
});

const result = {
  result: { description: 'What the tool gives back. Anything but text is sent as JSON.' },
  is_error: flag('The result is an error.'),
  call: count('Which call of the last turn it answers.', { minimum: 1 }),
};

const block = either(
  { anyOf: [{ type: 'string' }, { type: 'object', required: ['type'] }] },
  {},
  fields('A result.', result, ['result']),
);

const change = fields('One change to the conversation.', {
  ...result,
  user: { description: 'Adds a user message.', type: ['string', 'array'], items: block },
  back_to: count('Makes a branch that keeps this many messages.'),
  messages,
  request,
  tools: { ...tools, type: ['array', 'object'], additionalProperties: { type: ['object', 'null'] } },
  script,
  scenario: { enum: Object.keys(SCENARIOS) },
});

const actions = few(
  'Played in order.',
  either({ type: 'string' }, { enum: ['step', 'run', 'send'] }, change),
);

const choice = fields(
  'An answer that the learner can choose.',
  {
    label: { ...words('What its button says.'), type: ['string', 'integer', 'boolean'] },
    right: flag('It passes the step.'),
    play: actions,
    why: text('Shown once it is chosen.'),
  },
  ['label'],
);

const step = fields(
  'A task, with `expect` and `solution`, or a question, with `choices`.',
  {
    name: words('The heading of its words in the body.'),
    ...opening,
    aid: { enum: [...AIDS] },
    start: actions,
    expect: goal,
    solution: actions,
    hints: few('For wrong turns.', fields('A hint.', { when: goal, why: words('Its words.') }, ['why'])),
    choices: { ...few('The answers to choose from.', choice), minItems: 2 },
    afterwards: actions,
  },
  ['name'],
);

export const LESSON_SCHEMA: JsonObject = {
  ...fields(
    'A lesson.',
    {
      version: { description: 'Of the format.', const: LESSON_VERSION },
      title: words('What the lesson is called.'),
      summary: text('A line for the list of lessons.'),
      lang: text('The language that it is written in, as a BCP 47 tag.'),
      ...opening,
      betas,
      follow_solution: flag('Work by hand must take the course of the solution.'),
      steps: { ...few('The steps.', step), minItems: 1 },
    },
    ['title', 'steps'],
  ),
  $defs: { mocks, mock },
};
