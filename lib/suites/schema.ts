// The one description of a suite's shape: editors complete from it, and the reader refuses by it. Alternatives are
// spelt with `if`, since a fault inside an `anyOf` has no place to point at.
import { DEFAULT_REQUEST_LIMIT } from '@/lib/loop/host';
import type { JsonObject } from '@/lib/protocol/json';
import { INPUT_TESTS } from '@/lib/tools/conditions';
import { SUITE_VERSION } from './file';

export const MOST_RUNS = 1000;

const typed =
  (type: string | string[], base?: JsonObject) =>
  (description: string, more?: JsonObject): JsonObject => ({ description, type, ...base, ...more });
const text = typed('string');
const flag = typed('boolean');
const mapping = typed('object');
const count = typed('integer', { minimum: 0 });
const share = typed('number', { minimum: 0, maximum: 1 });
const list = (description: string, items: JsonObject): JsonObject => ({ description, type: 'array', items });
const fields = (description: string, properties: JsonObject, required?: string[]): JsonObject =>
  mapping(description, { properties, additionalProperties: false, ...(required && { required }) });
const shared = (name: string): JsonObject => ({ $ref: `#/$defs/${name}` });
const either = (test: JsonObject, met: JsonObject, otherwise: JsonObject): JsonObject =>
  // oxlint-disable-next-line unicorn/no-thenable -- JSON Schema's keyword
  ({ if: test, then: met, else: otherwise });

const request = mapping('Parameters of the Messages API, without the tools and messages.', {
  properties: {
    model: text('The model that answers.'),
    max_tokens: count('The most that one response may write.'),
    system: { description: 'The system prompt.', type: ['string', 'array', 'null'] },
    tool_choice: { description: 'Whether the model may or must call a tool.', type: ['object', 'null'] },
  },
});

const betas = list('Values for the anthropic-beta header.', { type: 'string' });

const definition = mapping('A tool definition, as the API takes it.', {
  properties: {
    name: text('What the model calls it by.'),
    description: text('What it does, and when to use it.'),
    input_schema: mapping('A JSON Schema for its input.'),
  },
});

const tools: JsonObject = {
  description: 'Tool definitions, or the path of a JSON file or of a module with handlers.',
  type: ['array', 'string'],
  items: definition,
};

const condition = fields(
  'A test of the input.',
  {
    path: text('Dotted, as in items.0.sku. Empty for the whole input.'),
    test: { enum: Object.keys(INPUT_TESTS) },
    value: {},
  },
  ['path', 'test'],
);

const REPLY_NEEDS = {
  fixed: ['output'],
  template: ['text'],
  fake: ['schema', 'seed'],
  function: ['code'],
  oversized: ['characters'],
};

const reply: JsonObject = {
  ...fields(
    'What the rule gives.',
    {
      kind: { enum: Object.keys(REPLY_NEEDS) },
      output: fields('The fixed result.', {
        content: {},
        isError: flag('The result is an error.'),
        running: flag('The tool has only started.'),
      }),
      text: text('A template, in which {{path.in.input}} is replaced.'),
      isError: flag('The template’s result is an error.'),
      schema: text('A JSON Schema for the fake data, as text.'),
      seed: { type: 'number' },
      code: text('JavaScript that defines respond(input, state, call).'),
      characters: count('The length of the oversized result.'),
      delayMs: { type: 'number', minimum: 0 },
      async: flag('The call is first answered as running.'),
    },
    ['kind'],
  ),
  allOf: Object.entries(REPLY_NEEDS).map(([kind, required]) =>
    either({ properties: { kind: { const: kind } } }, { required }, {}),
  ),
};

const mock = either(
  { required: ['replies'] },
  fields('A rule as the workbench keeps it.', {
    id: { type: 'string' },
    member: text('For a toolset, the one member that the rule answers.'),
    when: list('All must hold.', condition),
    replies: list('One for each call that the rule answers, in turn.', reply),
    afterLast: { enum: ['repeat-last', 'start-over', 'next-rule'] },
  }),
  fields(
    'A fixed result.',
    {
      when: {
        description: 'The value that each argument must have. Without it, every call matches.',
        type: ['object', 'array'],
        items: condition,
      },
      result: { description: 'What the tool gives back. Anything but text is sent as JSON.' },
      is_error: flag('The result is an error.'),
    },
    ['result'],
  ),
);

const mocks = mapping('By tool, the rules that answer its calls. The first that matches answers.', {
  additionalProperties: either({ type: 'array' }, { items: shared('mock') }, shared('mock')),
});

const move = fields('What the simulator writes in one turn.', {
  think: text('Shown where the request turns thinking on.'),
  say: text('Its text.'),
  cites: flag('The text cites the latest web search.'),
  pause: flag('The response stops with pause_turn before these server calls run.'),
  calls: list(
    'Its calls.',
    fields(
      'A call.',
      {
        name: text('The tool.'),
        input: mapping('Its input.'),
        toolset: text('For a member of a toolset: browser or computer.'),
        fromCode: flag('Made by code in a container.'),
        returns: { description: 'The result that later turns rely on.' },
        includes: text('Later turns rely on the result holding this text.'),
        fails: flag('Later turns rely on the result being an error.'),
      },
      ['name', 'input'],
    ),
  ),
});

const expectedCall = fields(
  'A call that must be made.',
  {
    tool: text('The tool’s name.'),
    input: mapping('A subset of the call’s input.'),
    input_schema: mapping('A JSON Schema that the call’s input fits.'),
  },
  ['tool'],
);

const expect = fields('What must hold for a run to pass.', {
  calls: list('Each is matched to a call of its own.', expectedCall),
  in_order: flag('The expected calls came in this order.'),
  only: flag('There were no other calls.'),
  first: text('The first call’s tool.'),
  never: list('Tools that were not called.', { type: 'string' }),
  answer: fields('The last text that the model wrote.', {
    contains: {
      description: 'It holds this text, or each of these.',
      type: ['string', 'array'],
      items: { type: 'string' },
    },
    matches: text('It matches this regular expression.'),
  }),
  at_most: fields('Limits that the run stayed within.', {
    requests: count('Requests that were answered.'),
    calls: count('Calls to any tool.'),
    failed_calls: count('Calls whose result was an error.'),
    tokens: count('Input and output tokens, over all requests.'),
    usd: { description: 'US dollars, at list price.', type: 'number', minimum: 0 },
  }),
  valid_input: flag('Every input fits its own tool’s schema.', { default: true }),
});

const max_requests = count('The most requests that one run sends.', {
  minimum: 1,
  default: DEFAULT_REQUEST_LIMIT,
});

const suiteCase = fields('A prompt, and what is expected of the run that it starts.', {
  name: text('By default, the start of the prompt.'),
  prompt: text('The user’s message.', { minLength: 1 }),
  messages: list('A history, to start in mid-conversation.', {
    type: 'object',
    required: ['role', 'content'],
  }),
  request,
  tools,
  mocks: shared('mocks'),
  max_requests,
  threshold: share('The share of this case’s runs that must pass, apart from the other cases.'),
  script: list('The simulator’s turns. Claude never sees them.', move),
  expect,
});

const variant: JsonObject = {
  ...fields('What this variant changes.', {
    request,
    betas,
    tools: {
      description:
        'By name, the fields to replace, or null to take the tool away. Or other tools altogether.',
      type: ['object', 'array', 'string'],
      items: definition,
      additionalProperties: { type: ['object', 'null'] },
    },
    mocks: shared('mocks'),
    threshold: share('The share of this variant’s runs that must pass.'),
  }),
  type: ['object', 'null'],
};

export const SUITE_SCHEMA: JsonObject = {
  $schema: 'https://json-schema.org/draft/2020-12/schema',
  title: 'Loopstep suite',
  ...fields(
    'Cases to run under each variant, and what is expected of them.',
    {
      $schema: text('Where an editor finds this schema.'),
      version: { description: 'Of the format.', const: SUITE_VERSION },
      name: text('By default, the file’s name.'),
      request,
      betas,
      tools,
      mocks: shared('mocks'),
      variants: mapping('Set-ups to compare. The first is the baseline.', { additionalProperties: variant }),
      runs: count('How often each case runs under each variant.', {
        minimum: 1,
        maximum: MOST_RUNS,
        default: 1,
      }),
      max_requests,
      threshold: share('The share of a variant’s runs that must pass.', { default: 1 }),
      cases: list('The cases.', suiteCase),
    },
    ['cases'],
  ),
  $defs: { mocks, mock },
};

/** What a lesson's schema is built from, so that the two formats use the same words. */
export const SCHEMA_PARTS = { text, flag, count, list, fields, either, suiteCase, betas, mocks, mock };
