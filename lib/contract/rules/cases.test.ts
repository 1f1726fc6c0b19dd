import { describe, expect, test } from 'vitest';
import { asList, parseJson, stringifyJson } from '@/lib/protocol/json';
import { locate, readApiError } from '../api-error';
import { apiErrorOf, checkBody, isError } from '../check';
import {
  assistant,
  call,
  CODE_EXECUTION,
  exampleBody,
  exchange,
  FROM_CODE,
  IMAGE,
  QUESTION,
  result,
  schema,
  SEARCH_RESULT,
  serverCall,
  THINKING,
  tool,
  user,
  WEB_SEARCH,
} from '../examples';
import { dotted } from '../path';
import { repair } from '../repair';
import { bodyOf } from '../request';
import { RULES } from '.';

const second = call({ id: 'toolu_02', input: { city: 'Bergen' } });
const secondResult = result({ tool_use_id: 'toolu_02' });
const text = (value, fields = {}) => ({ type: 'text', text: value, ...fields });
const after = (...messages) => ({ messages: [QUESTION, ...messages] });
const answered = (fields) => exchange([call()], [result(fields)]);
const defining = (fields) => ({ tools: [tool(fields)] });
const withProperty = (city, fields = {}) =>
  defining({ input_schema: schema({ properties: { city }, ...fields }) });
const strictTool = (properties, fields = {}) => ({
  ...tool({
    strict: true,
    input_schema: {
      type: 'object',
      properties,
      required: Object.keys(properties),
      additionalProperties: false,
      ...fields,
    },
  }),
});
const strict = (city, fields = {}) => ({ tools: [strictTool({ city }, fields)] });
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const strictTools = (count, city = { type: 'string' }) => ({
  tools: times(count, (index) => ({ ...strictTool({ city }), name: `t${index}` })),
});
const searching = (body) => ({ tools: [WEB_SEARCH, tool()], ...body });
const forCode = tool({ allowed_callers: ['code_execution_20260120'] });
const code = serverCall({ name: 'code_execution', input: { code: '1' } });
const suspended = (...followUp) => ({
  tools: [CODE_EXECUTION, forCode],
  container: 'container_1',
  ...exchange([code, call(FROM_CODE)], followUp),
});
const WAIT = { type: 'wait_20261101', name: 'wait' };
const running = [assistant(call()), user(result({ status: 'running' })), assistant('Started.')];
const MARK = { cache_control: { type: 'ephemeral' } };
const HOUR = { cache_control: { type: 'ephemeral', ttl: '1h' } };
const TAB = { tab_id: '1', title: 'Home', url: 'https://example.com', active: true };
const state = (fields = {}) => ({ type: 'browser_state', tabs: [TAB], ...fields });
const browsing = (name, ...content) => ({
  tools: [{ type: 'browser_toolset_20260801' }],
  ...exchange(
    [call({ name, input: {}, toolset_name: 'browser' })],
    [result({ toolset_name: 'browser', content })],
  ),
});
const computer = (fields = {}) => ({ type: 'computer_toolset_20260801', ...fields });
const system = { role: 'system', content: 'Be brief.' };
const NEW = { model: 'claude-opus-5-6' };
const BUDGET = { thinking: { type: 'enabled', budget_tokens: 1024 } };
const MCP = { mcp_servers: [{ type: 'url', name: 'docs', url: 'https://example.com' }] };
const reference = (tool_name) => ({ type: 'tool_reference', tool_name });
const RECURSIVE = {
  $defs: {
    Node: { type: 'object', properties: { next: { $ref: '#/$defs/Node' } }, additionalProperties: false },
  },
};

/**
 * By rule: requests that the API accepts, and by the path of its one finding, those that break the rule.
 * `$headers` and `$live` say how a request is sent.
 */
const base64 = (bytes) => Buffer.from(bytes, 'latin1').toString('base64');
const png = (width, height, padding = 0) => {
  const header = Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n\0\0\0\rIHDR', 'latin1'),
    Buffer.alloc(8 + padding),
  ]);
  header.writeUInt32BE(width, 16);
  header.writeUInt32BE(height, 20);
  return header.toString('base64');
};
const pdf = (body = '') => base64(`%PDF-1.4\n${body}`);
const image = (data = png(8, 8), media_type = 'image/png') => ({
  type: 'image',
  source: { type: 'base64', media_type, data },
});
const document = (data = pdf(), media_type = 'application/pdf') => ({
  ...image(data, media_type),
  type: 'document',
});
const cited = (enabled) => ({ ...document(), citations: { enabled } });
const showing = (...blocks) => ({ messages: [user(...blocks)] });
const editing = (...edits) => ({ context_management: { edits } });
const CLEAR_THINKING = { type: 'clear_thinking_20251015' };
const CLEAR_TOOLS = { type: 'clear_tool_uses_20250919' };
const COMPACT = { type: 'compact_20260112' };
const ADAPTIVE = { thinking: { type: 'adaptive' } };
const summary = (fields = {}) => ({ type: 'compaction', content: 'It rains.', ...fields });
const advised = (model, advisor) => ({
  model,
  tools: [{ type: 'advisor_20260301', name: 'advisor', model: advisor }],
});
const effort = (level, content = []) => ({ role: 'system', content, output_config: { effort: level } });
const saying = (words) => after(assistant(words), QUESTION);
const given = (input, properties) => ({
  ...defining({ input_schema: { type: 'object', properties } }),
  ...exchange([call({ input })], [result()]),
});
const NOTE = { body: { type: 'string' }, labels: { type: 'array' } };
const visiting = (cities, content = (_) => 'Rain.') =>
  after(
    ...cities
      .split('')
      .flatMap((city, index) => [
        assistant(call({ id: `toolu_${index}`, input: { city } })),
        user(result({ tool_use_id: `toolu_${index}`, content: content(index) })),
      ]),
  );

const CASES = {
  'image-source': {
    valid: [showing(image(), IMAGE), answered({ content: [image(png(8, 8, 1000))] })],
    'messages.0.content.0.source.media_type': [
      showing(image(undefined, 'image/jpg')),
      showing(image(base64('<svg></svg>'), 'image/svg+xml')),
      showing(image(base64('BM1234\0\0\0\0'), 'image/bmp')),
      showing(image(pdf())),
    ],
    'messages.0.content.0.source.data': [
      '',
      `data:image/png;base64,${png(8, 8)}`,
      `b'${png(8, 8)}'`,
      '/tmp/shot.png',
      base64('\0\x01\x02'),
    ].map((data) => showing(image(data))),
    'warning messages.0.content.0.source.data': [
      showing(image('<base64 omitted>')),
      showing(image(png(8, 8, 300).replace(/.{76}/g, '$&\n'))),
    ],
    'messages.0.content.0.source.url': [
      showing({ type: 'image', source: { type: 'url', url: `data:image/png;base64,${png(8, 8)}` } }),
    ],
    'messages.2.content.0.content.0.source.media_type': [
      answered({ content: [image(undefined, 'image/gif')] }),
    ],
    'messages.0.content.0.source.content.0.source.media_type': [
      showing({ type: 'document', source: { type: 'content', content: [image(undefined, 'image/gif')] } }),
    ],
  },
  'document-source': {
    valid: [showing(document())],
    'messages.0.content.0.source.data': [
      showing(document(png(8, 8))),
      showing(document(`data:application/pdf;base64,${pdf()}`)),
    ],
    'messages.0.content.0.source.media_type': [
      showing(document(base64('a,b\n1,2'), 'text/csv')),
      showing({ type: 'document', source: { type: 'text', media_type: 'text/markdown', data: '# A' } }),
    ],
  },
  'media-limits': {
    valid: [
      showing(image(png(8000, 8000))),
      showing(...times(20, () => image(png(2001, 8)))),
      showing(...times(600, () => IMAGE)),
    ],
    'messages.0.content.0.source.data': [
      showing(image(png(8, 8, 8e6))),
      showing(...times(21, () => image(png(2001, 8)))),
    ],
    'warning messages.0.content.0.source.data': [
      showing(image(png(8, 8, 4e6))),
      showing(document(pdf('trailer << /Encrypt 9 0 R >>'))),
    ],
    'messages.0.content.0': [
      { model: 'claude-haiku-4-5', ...showing(...times(101, () => IMAGE)) },
      showing(document(pdf('<< /Type /Pages /Kids [3 0 R] /Count 601 >>'))),
    ],
  },
  citations: {
    valid: [showing(cited(true), cited(true), image())],
    'messages.0.content.1': [showing(cited(true), cited(false))],
  },
  'lone-surrogate': {
    valid: [answered({ content: 'Rain 🌧' })],
    system: [{ system: '\udf27' }],
    'tools.0.description': [defining({ description: 'Rain \ud83c' })],
    'messages.1.content.0.input.a.0': [exchange([call({ input: { a: ['\ud83c'] } })], [result()])],
    'messages.1.content.0.input.\ud83c': [exchange([call({ input: { '\ud83c': 1 } })], [result()])],
  },
  'call-name': {
    valid: [exchange([call({ name: '🌧'.repeat(200) })], [result()])],
    'messages.1.content.0.name': [exchange([call({ name: '' })], [result()])],
  },
  'compaction-block': {
    valid: [
      after(assistant(summary()), QUESTION, assistant(summary(), summary({ content: null })), QUESTION),
      { messages: [assistant(summary({ signature: 'x' })), QUESTION] },
    ],
    'messages.1.content.0': [after(assistant(summary({ signature: 'x' })), QUESTION)],
  },
  'context-management': {
    valid: [
      { ...ADAPTIVE, ...editing({ ...CLEAR_THINKING, keep: 'all' }, CLEAR_TOOLS, COMPACT) },
      { ...NEW, ...editing(CLEAR_THINKING) },
    ],
    context_management: [
      { context_management: [COMPACT] },
      { ...editing(COMPACT), compaction: { type: 'summarize' } },
    ],
    'context_management.edits.0': [{ model: 'claude-haiku-4-5', ...editing(COMPACT) }],
    'context_management.edits.1': [{ ...ADAPTIVE, ...editing(CLEAR_TOOLS, CLEAR_THINKING) }],
    'context_management.edits.0.trigger': [editing({ ...COMPACT, trigger: 60_000 })],
    'context_management.edits.0.trigger.value': [
      editing({ ...COMPACT, trigger: { type: 'input_tokens', value: 49_999 } }),
    ],
    'warning context_management.edits.0': [editing({ type: 'clear_all' })],
  },
  'thread-setup': { valid: [{ thread: { type: 'create' } }] },
  sampling: {
    valid: [
      { ...ADAPTIVE, temperature: 1 },
      { ...ADAPTIVE, top_p: 0.95 },
      { ...NEW, temperature: 1 },
      { model: 'claude-sonnet-4-0', temperature: 0, top_p: 0.5 },
    ],
    temperature: [{ ...NEW, temperature: 0 }],
    top_p: [
      { ...ADAPTIVE, top_p: 0.9 },
      { temperature: 0.5, top_p: 0.9 },
    ],
    top_k: [
      { ...ADAPTIVE, top_k: 5 },
      { ...NEW, top_k: 5 },
    ],
  },
  'fast-mode': { valid: [{ ...NEW, speed: 'fast' }] },
  'header-in-body': {
    valid: [{ anthropic_version: 'bedrock-2023-05-31', anthropic_beta: [] }],
    example: { $live: {} },
    anthropic_version: [{ anthropic_version: 'vertex-2023-10-16', $live: {} }],
    'warning workspace_id': [{ workspace_id: 'wrkspc_1' }],
  },
  'cloud-model': {
    valid: [{ model: 'claude-sonnet-4-6@default' }, { $live: {} }],
    example: { $live: {} },
    model: [{ model: 'claude-haiku-4-5@20251001', $live: {} }],
  },
  'call-as-text': {
    valid: [
      saying('The markup is `<invoke name="get_weather">`.'),
      saying('{"name": "Oslo", "input": 1}'),
      saying('I would call get_weather(city="Oslo") for that.'),
    ],
    'warning messages.1.content.0': [
      '<tool_call>\n{"name": "get_weather", "arguments": {"city": "Oslo"}}\n</tool_call>',
      '```json\n{"type": "tool_use", "name": "get_weather", "input": {}}\n```',
      '[Tool call: get_weather] Oslo',
      'One moment.\nget_weather({"city": "Oslo"})',
    ].map(saying),
  },
  'swallowed-parameter': {
    valid: [
      given({ body: '<html><body>A</body><footer>' }, NOTE),
      given({ body: '<invoke name="save"><parameter name="labels">1</parameter></invoke>' }, NOTE),
    ],
    'warning messages.1.content.0.input.body': [
      'Due.</parameter>\n<parameter name="labels">["a"]',
      'Due.</body>\n<labels>["a"]</labels>',
      'Due.", <parameter name="labels">["a"]',
    ].map((body) => given({ body }, NOTE)),
  },
  'stringified-value': {
    valid: [
      given({ body: '{"a": 1}' }, NOTE),
      given({ a: '[1]' }, { a: { anyOf: [{ type: 'array' }, { type: 'string' }] } }),
    ],
    'warning messages.1.content.0.input.labels': [
      given({ labels: '["a"]' }, NOTE),
      {
        tools: [],
        ...exchange(
          [call({ input: { labels: '[]' } })],
          [result({ is_error: true, content: 'Expected array, received string' })],
        ),
      },
    ],
    'warning messages.1.content.0.input.rows.0': [
      given({ rows: ['{}'] }, { rows: { items: { type: 'object' } } }),
    ],
  },
  'call-cycle': {
    valid: [visiting('abab'), visiting('aaaaaaaa'), visiting('abababab', (index) => `${index}%`)],
    'warning messages.9.content.0': [visiting('xabcabcy'), visiting('aabcaabc')],
  },
  'missing-result': {
    valid: [
      exchange([call(), second], [secondResult, result()]),
      after(assistant(call(), second), user(result()), user(secondResult)),
      after(assistant(call()), assistant(second), user(result(), secondResult)),
    ],
    'messages.1.content.0': [
      exchange([call(), second], ['Stop.']),
      after(assistant(call())),
      after(assistant(call()), { role: 'user', content: '' }),
      after(assistant(call()), user()),
      { ...NEW, ...after(assistant(call()), system) },
      after(assistant(call()), assistant('Done.'), QUESTION),
    ],
    'messages.1.content.1': [
      exchange([call(), second], [result()]),
      searching(exchange([serverCall(), call()], ['Stop.'])),
    ],
  },
  'misplaced-result': {
    valid: [answered({})],
    'messages.1.content.0': [
      after(assistant(call()), user('Wait.'), assistant(second), user(secondResult, result())),
    ],
    'messages.2.content.0': [
      after(user(result()), assistant(call()), user('Go on.')),
      after(user(result()), assistant(call())),
    ],
  },
  'results-first': {
    valid: [exchange([call()], [result(), 'Be brief.'])],
    'messages.2.content.1': [exchange([call(), second], [result(), IMAGE, secondResult])],
    'messages.2': [after(assistant(call()), QUESTION, user(result()))],
  },
  'call-before-server-result': {
    valid: [
      searching(exchange([serverCall(), SEARCH_RESULT, call()], [result()])),
      searching(exchange([call(), serverCall()], [result()])),
    ],
    'messages.1.content.0': [
      searching(exchange([call(), second, serverCall(), SEARCH_RESULT, 'Found.'], [result(), secondResult])),
    ],
  },
  'orphan-result': {
    valid: [{ thread: { type: 'continue' }, messages: [user(result())] }],
    'messages.2.content.0': [
      answered({ tool_use_id: 'toolu_99' }),
      searching(exchange([serverCall()], [result({ tool_use_id: 'srvtoolu_01' })])),
      answered({ tool_use_id: undefined }),
      exchange([call(), second], [result({ tool_use_id: 'call_1' }), result({ tool_use_id: 'call_2' })]),
      exchange(['Looking.'], [result(), secondResult]),
      exchange([THINKING], [result()]),
      exchange([call()], [secondResult, result()]),
    ],
    'messages.1.content.0': [exchange([call({ id: undefined })], [result()])],
  },
  'duplicate-result': {
    valid: [{ tools: [tool(), WAIT], ...after(...running, user(result({ status: 'completed' }))) }],
    'messages.2.content.1': [exchange([call()], [result(), result({ content: 'Snow.' })])],
    'messages.3.content.0': [
      after(assistant(call(), second), user(result(), secondResult), user(result(), secondResult)),
    ],
    'messages.4.content.0': [after(assistant(call()), user(result()), assistant('Rain.'), user(result()))],
  },
  'duplicate-call-id': {
    valid: [exchange([call(), second], [result(), secondResult])],
    'messages.1.content.1': [
      exchange([call(), call()], [result(), result()]),
      exchange([call(), { ...second, id: 'toolu_01' }], [result(), result({ content: 'Snow.' })]),
      searching(exchange([serverCall(), serverCall(), SEARCH_RESULT], ['Thanks.'])),
    ],
    'messages.2.content.0': [
      after(assistant(call(), second), assistant(call(), second), user(result(), secondResult)),
    ],
    'messages.2.content.1': [
      after(assistant(THINKING, call()), assistant(THINKING, call()), user(result())),
      searching(
        after(...times(2, () => assistant(THINKING, serverCall(), SEARCH_RESULT, 'Rain.')), QUESTION),
      ),
    ],
    'warning messages.3.content.0': [
      after(assistant(call()), user(result()), assistant({ ...second, id: 'toolu_01' }), user(result())),
    ],
  },
  'call-id': {
    valid: [exchange([call({ id: 'call-1' })], [result({ tool_use_id: 'call-1' })])],
    'messages.1.content.0.id': [
      searching(
        exchange([serverCall({ id: 'ws-1' }), { ...SEARCH_RESULT, tool_use_id: 'ws-1' }], ['Thanks.']),
      ),
      exchange([call({ id: '' })], [result({ tool_use_id: '' })]),
      exchange([call({ id: 7 })], [result({ tool_use_id: 7 })]),
    ],
  },
  'async-result': {
    valid: [answered({ status: 'completed' }), { tools: [tool(), WAIT], ...after(...running, QUESTION) }],
    'messages.2.content.0': [answered({ status: 'failed', is_error: true })],
    'messages.2.content.0.status': [{ tools: [WAIT], ...answered({ status: 'running' }) }],
  },
  'unfinished-server-call': {
    valid: [
      searching(after(assistant(serverCall()))),
      exchange(
        [serverCall({ name: 'maps' }), { type: 'maps_output', tool_use_id: 'srvtoolu_01' }],
        ['Thanks.'],
      ),
      searching(after(assistant(serverCall()), assistant(SEARCH_RESULT, 'Rain.'), QUESTION)),
      searching(
        after(assistant(serverCall(), call()), user(result()), assistant(SEARCH_RESULT, 'Rain.'), QUESTION),
      ),
    ],
    'messages.1.content.0': [
      exchange([serverCall(), call()], [result()]),
      searching(after(assistant(serverCall(), call()), user(result()), assistant('Rain.'), QUESTION)),
    ],
  },
  'misplaced-server-result': {
    valid: [searching(exchange([serverCall(), 'Searching.', SEARCH_RESULT], ['Thanks.']))],
    'messages.1.content.0': [searching(exchange([SEARCH_RESULT, serverCall()], ['Thanks.']))],
    'messages.2.content.0': [searching(exchange([serverCall()], [SEARCH_RESULT, 'Go on.']))],
  },
  'orphan-server-result': {
    'messages.1.content.0.type': [
      searching(exchange([serverCall({ type: 'tool_use' }), SEARCH_RESULT], ['Thanks.'])),
    ],
    'messages.1.content.1': [
      exchange(['Searching.', SEARCH_RESULT], ['Thanks.']),
      searching(exchange([serverCall({ id: 'srvtoolu_02' }), SEARCH_RESULT], ['Thanks.'])),
    ],
    valid: [exchange([{ type: 'new_tool_result', tool_use_id: 'srvtoolu_01' }], ['Thanks.'])],
  },
  'results-only': {
    valid: [searching(exchange([serverCall(), call()], [result()]))],
    'messages.2.content.1': [
      suspended(result(), 'Be brief.'),
      searching(
        after(assistant(serverCall(), call()), user(result(), IMAGE), assistant(SEARCH_RESULT), QUESTION),
      ),
      searching(
        after(assistant(serverCall(), call()), user(result(), 'Hurry.'), assistant('Rain.'), QUESTION),
      ),
    ],
    'messages.3.content.0': [searching(after(assistant(serverCall(), call()), user(result()), QUESTION))],
  },
  'programmatic-call': {
    valid: [
      {
        ...suspended(),
        ...after(
          assistant(code, call(FROM_CODE)),
          user(result()),
          assistant({ ...second, ...FROM_CODE }),
          user(secondResult),
        ),
      },
    ],
    'messages.1.content.0.caller': [
      {
        ...suspended(),
        ...after(
          assistant(call(FROM_CODE), { ...second, ...FROM_CODE }),
          user(result(), secondResult),
          assistant({ type: 'code_execution_tool_result', tool_use_id: 'srvtoolu_01', content: {} }, 'Done.'),
          QUESTION,
        ),
      },
    ],
    'messages.2.content.0.content.1': [suspended(result({ content: [text('Rain.'), IMAGE] }))],
  },
  container: {
    valid: [suspended(result()), { tools: [forCode], container: { id: 'container_1' } }],
    container: [{ container: 'container_1' }],
  },
  'message-shape': {
    valid: [{ messages: [assistant('Hello.'), QUESTION, QUESTION] }],
    'messages.0': [{ messages: ['Hello'] }],
    'messages.0.content': [{ messages: [{ role: 'user', content: text('Hello') }] }],
    'messages.1.content': [after({ role: 'assistant', content: null }, QUESTION)],
    'messages.2.role': [after(assistant(call()), { role: 'human', content: [result()] })],
  },
  'openai-message': {
    valid: [exchange([call({ input: { city: 'Oslo', tool_calls: [] } })], [result()])],
    'messages.2': [
      after(
        assistant(call(), second),
        { role: 'tool', tool_call_id: 'toolu_01', content: 'a' },
        { role: 'tool', tool_call_id: 'toolu_02', content: 'b' },
      ),
    ],
    'messages.1': [
      after(
        {
          role: 'assistant',
          content: '',
          tool_calls: [{ id: 'toolu_01', function: { name: 'get_weather', arguments: '{}' } }],
        },
        user(result()),
      ),
      after({ role: 'assistant', content: 'Rain.', tool_calls: null }, QUESTION),
    ],
  },
  'block-shape': {
    valid: [{ messages: [user(IMAGE, text('Hello', { citations: null }))] }],
    'messages.0.content.0': [
      { messages: [{ role: 'user', content: ['Hello'] }] },
      { messages: [user({ text: 'Hello' })] },
      { messages: [user({ type: 'image', data: 'AAAA', mimeType: 'image/png' })] },
    ],
    'messages.1.content.0': [exchange([call({ name: undefined })], [result()])],
    'warning messages.0.content.0': [{ messages: [user({ type: 'hologram' })] }],
  },
  'block-role': {
    valid: [exchange([THINKING, call()], [result()])],
    'messages.1.content.0': [after(user(call()), user(result()))],
    'messages.2.content.0': [after(assistant(call()), assistant(result()), assistant('Rain.'), QUESTION)],
    'messages.0.content.0': [{ messages: [user(THINKING, 'Hello')] }],
  },
  'call-input': {
    valid: [exchange([call({ input: { city: '{}' } })], [result()])],
    'messages.1.content.0.input': ['', '{"city": "Os', null, [], [1], 7, '"{}"'].map((input) =>
      exchange([call({ input })], [result()]),
    ),
    'messages.1.content.0': [exchange([call({ input: undefined })], [result()])],
  },
  'result-content': {
    valid: [undefined, '', [], [IMAGE]].map((content) => answered({ content })),
    'messages.2.content.0.content': [7, true, ['a', 'b'], [{ id: 1 }], text('Rain.')].map((content) =>
      answered({ content }),
    ),
    'messages.2.content.0.content.1': [answered({ content: [text('Rain.'), 'More.'] })],
    'messages.2.content.0.is_error': [answered({ is_error: 'true' })],
  },
  'error-result': {
    valid: [answered({ is_error: true }), answered({ is_error: false, content: '' })],
    'messages.2.content.0': ['', [], undefined, [text('')]].map((content) =>
      answered({ content, is_error: true }),
    ),
    'messages.2.content.0.content.0': [answered({ content: [IMAGE], is_error: true })],
  },
  'empty-content': {
    valid: [after(assistant()), after({ role: 'assistant', content: '' })],
    messages: [{ messages: [] }],
    'messages.2': [exchange(['Rain.'], [])],
    'warning messages.1': [exchange([], ['Hello?'])],
  },
  'empty-text': {
    valid: [exchange(['\n\n', call()], [result()]), { system: '' }],
    'messages.0.content': [{ messages: [{ role: 'user', content: ' ' }] }],
    'messages.1.content.0': [exchange([' '], ['Hello?'])],
    'messages.2.content.1': [exchange([call()], [result(), ''])],
    'messages.2.content.0': [exchange([call()], ['', result()])],
    'system.0': [{ system: [text('', MARK)] }],
  },
  'unknown-field': {
    valid: [
      {
        metadata: {},
        ...exchange([call({ caller: { type: 'direct' } })], [result({ cache_control: null })]),
      },
    ],
    'messages.0.content.0.id': [{ messages: [user(text('Hello', { id: '1' }))] }],
    'warning novelty': [{ novelty: 1 }],
    'warning tools.0.title': [defining({ title: 'Weather' })],
  },
  'mixed-result-content': {
    valid: [answered({ content: [reference('get_weather')] })],
    'messages.2.content.0.content': [
      answered({
        content: [{ type: 'search_result', source: 'a', title: 'b', content: [text('c')] }, text('More.')],
      }),
    ],
  },
  'toolset-result': {
    valid: [browsing('screenshot', IMAGE)],
    'messages.2.content.0.toolset_name': [answered({ toolset_name: 'browser' })],
    'messages.2.content.0.content.0': [browsing('get_page_text', { ...IMAGE, type: 'document' })],
  },
  'browser-state': {
    valid: [
      browsing('navigate', text('Done.'), state()),
      browsing('close_tab', state({ tabs: [] })),
      browsing('new_tab', state({ state_changes: [{ type: 'tab_opened', tab_id: '1' }] })),
    ],
    'messages.2.content.0.content.0': [
      answered({ content: [state()] }),
      browsing('navigate', state(), state()),
      browsing('new_tab', state()),
      ...[[TAB, TAB], [{ ...TAB, active: false }], [{ ...TAB, title: 'a\nb' }]].map((tabs) =>
        browsing('list_tabs', state({ tabs })),
      ),
    ],
    'messages.2.content.0.content.0.state_changes': [browsing('navigate', state({ state_changes: [] }))],
  },
  'system-message': {
    valid: [
      { ...NEW, messages: [effort('low'), QUESTION, assistant('Rain.'), effort('max', ''), QUESTION] },
      { ...NEW, ...after(system, system) },
      { ...NEW, ...after(assistant(call()), user(result()), system, assistant('Rain.'), QUESTION) },
    ],
    'messages.1': [after(system), { ...NEW, ...after(system, QUESTION) }],
    'messages.2': [{ ...NEW, ...after(assistant(call()), system, user(result())) }],
    'warning messages.1': [{ model: 'claude-sonnet-5', ...after(system) }],
  },
  prefill: {
    valid: [
      { ...after(assistant('It is')), fallback_credit_token: 'token' },
      { model: 'claude-haiku-4-5', ...after(assistant('It is')) },
      searching(after(assistant(serverCall(), SEARCH_RESULT))),
    ],
    'messages.1.content.0': [
      { model: 'claude-sonnet-4-5', ...after({ role: 'assistant', content: 'It is ' }) },
    ],
    'warning messages.1': [{ model: 'claude-opus-9', ...after(assistant('It is')) }],
  },
  'tool-shape': {
    valid: [
      {
        tools: [
          { name: 'a', type: 'custom', input_schema: { type: 'object' } },
          { type: 'bash_20250124', name: 'bash' },
        ],
      },
    ],
    'tools.0': [
      defining({ input_schema: undefined, inputSchema: schema() }),
      defining({ name: undefined }),
      { tools: ['get_weather'] },
      { tools: [{ type: 'computer_20250124', name: 'computer' }] },
    ],
    'warning tools.0.type': [{ tools: [{ type: 'bash_20300101', name: 'bash' }] }],
  },
  'openai-tool': {
    valid: [withProperty({ type: 'string' }, { title: 'function' })],
    'tools.0': [
      defining({ input_schema: undefined, parameters: schema() }),
      { tools: [{ type: 'function', function: { name: 'a' } }], tool_choice: { type: 'tool', name: 'a' } },
    ],
  },
  'tool-name': {
    valid: [defining({ name: 'a-'.repeat(64) })],
    'tools.0.name': [
      ...['', 'a b', '天氣', 'a'.repeat(129), 'a\n'].map((name) => defining({ name })),
      { tools: [tool({ name: 'get.weather' }), tool()], tool_choice: { type: 'tool', name: 'get.weather' } },
    ],
  },
  'duplicate-tool-name': {
    valid: [{ tools: [tool(), tool({ name: 'Get_weather' })] }],
    'tools.1.name': [
      { tools: [tool(), tool({ description: 'Another.' })] },
      { tools: [tool({ name: 'wait' }), WAIT] },
    ],
  },
  'schema-root': {
    valid: [withProperty({ oneOf: [{ type: 'string' }, { type: 'null' }] })],
    'tools.0.input_schema': [
      true,
      null,
      {},
      stringifyJson(schema()),
      { type: 'array' },
      { type: ['object', 'null'] },
      { anyOf: [schema(), { type: 'object' }] },
      schema({ allOf: [schema()], oneOf: [{}] }),
      { $ref: '#/$defs/A', $defs: { A: schema() } },
    ].map((input_schema) => defining({ input_schema })),
  },
  'schema-contradiction': {
    valid: [
      withProperty({ type: ['number', 'null'], enum: [1, 1.5, null], default: 1, minimum: 1, maximum: 1 }),
      withProperty({ type: 'string', enum: ['a'], default: null }),
      withProperty({
        properties: { a: {}, b: {} },
        anyOf: [{ required: ['a'] }, { type: 'object', required: ['b'] }],
      }),
      withProperty({ type: 'object', additionalProperties: { type: 'string' }, required: ['a'] }),
      withProperty({ $ref: '#/$defs/Node' }, RECURSIVE),
    ],
    'warning tools.0.input_schema.properties.city.enum': [
      withProperty({ type: 'integer', enum: ['1', '2'] }),
      withProperty({ type: 'array', enum: ['a'] }),
      withProperty({ type: 'string', enum: [] }),
    ],
    'warning tools.0.input_schema.properties.city.default': [
      withProperty({ type: 'boolean', default: 'false' }),
      withProperty({ type: 'string', enum: ['a'], default: 'b' }),
    ],
    'warning tools.0.input_schema.properties.city.minimum': [withProperty({ minimum: 2, maximum: 1 })],
    'warning tools.0.input_schema.properties.city.maxLength': [
      withProperty({ type: 'integer', maxLength: 3 }),
    ],
    'warning tools.0.input_schema.properties.city.$ref': [withProperty({ $ref: '#/$defs/City' })],
    'warning tools.0.input_schema.required.1': [withProperty({}, { required: ['city', 'constructor'] })],
  },
  'schema-syntax': {
    'warning tools.0.input_schema.required': [defining({ input_schema: schema({ required: null }) })],
    valid: [
      withProperty(true),
      withProperty({
        type: 'object',
        properties: { type: {}, required: {} },
        default: { type: 7 },
        nullable: true,
        pattern: '\\_',
      }),
    ],
    'tools.0.input_schema.properties.city': [withProperty('string')],
    'tools.0.input_schema.properties.city.required': [
      withProperty({ required: true }, { required: undefined }),
    ],
    'tools.0.input_schema.properties.city.items': [withProperty({ items: [{}] })],
    'tools.0.input_schema.properties.city.exclusiveMinimum': [
      withProperty({ minimum: 0, exclusiveMinimum: true }),
    ],
    'tools.0.input_schema.required': [
      withProperty({}, { required: 'city' }),
      withProperty({}, { required: ['city', 'city'] }),
    ],
  },
  'property-key': {
    valid: [withProperty({ type: 'object', properties: { 'a[b]': {} } })],
    'tools.0.input_schema.properties': [
      defining({
        input_schema: schema({
          properties: { $top: {}, _top: {}, ['k'.repeat(65)]: {} },
          required: ['$top'],
        }),
        input_examples: [{ $top: 1 }],
      }),
    ],
  },
  'input-examples': {
    valid: [defining({ input_examples: [{ city: 'Oslo' }] })],
    'tools.0.input_examples.1': [defining({ input_examples: [{ city: 'Oslo' }, { city: 7 }] })],
  },
  'strict-schema': {
    valid: [
      withProperty({ type: 'integer', minimum: 1 }),
      strict({ type: 'array', minItems: 1 }),
      strict({ type: 'string', pattern: '^[\\b(?=]\\\\b$', format: 'date' }),
      { tools: [strictTool({ minimum: { type: 'integer' } })] },
    ],
    'tools.0.input_schema.properties.city': [
      ...[
        true,
        { type: 'number', minimum: 0, maximum: 1 },
        { type: 'array', minItems: 2 },
        { type: 'string', pattern: '(?!a)' },
        { type: ['object', 'null'] },
        { $ref: 'https://example.com/a' },
        { $ref: '#' },
      ].map((city) => strict(city)),
      { ...NEW, ...strict({ type: 'string', nullable: true }) },
    ],
    'tools.0.input_schema.$defs.Node.properties.next': [strict({ $ref: '#/$defs/Node' }, RECURSIVE)],
    'output_config.format.schema': [{ output_config: { format: { type: 'json_schema', schema: schema() } } }],
    'warning tools.0.input_schema.properties.city': [strict({ type: 'string', minLength: 1 })],
  },
  'strict-limits': {
    valid: [strictTools(20), strictTools(16, { type: ['string', 'null'] })],
    'tools.20': [strictTools(22)],
    'tools.16': [strictTools(17, { anyOf: [{ type: 'string' }, { type: 'null' }] })],
  },
  'deferred-tools': {
    valid: [{ tools: [WEB_SEARCH, tool({ defer_loading: true })] }],
    'tools.1.cache_control': [{ tools: [WEB_SEARCH, tool({ defer_loading: true, ...MARK })] }],
  },
  'tool-reference': {
    valid: [
      {
        ...NEW,
        ...after(
          {
            role: 'system',
            content: [
              {
                type: 'tool_addition',
                tool: { type: 'tool_definition', definition: tool({ name: 'late' }) },
              },
            ],
          },
          assistant(call()),
          user(result({ content: [reference('late')] })),
        ),
      },
    ],
    'messages.2.content.0': [
      answered({ content: [reference('get_weather'), reference('a'), reference('b')] }),
    ],
  },
  'toolset-definition': {
    valid: [{ tools: [computer({ configs: { zoom: { enabled: false } } }), tool({ name: 'screenshot' })] }],
    'tools.0.configs.fly': [{ tools: [computer({ configs: { fly: {} } })] }],
    'tools.0.configs': [{ tools: [computer({ configs: { zoom: { defer_loading: true } } })] }],
    'tools.1': [{ tools: [computer(), computer()] }],
    'tools.1.name': [{ tools: [computer(), tool({ name: 'computer' })] }],
  },
  'programmatic-tool': {
    valid: [
      {
        tools: [tool({ allowed_callers: ['direct', 'code_execution_20260120'] })],
        tool_choice: { type: 'tool', name: 'get_weather' },
      },
    ],
    'tools.0.strict': [{ tools: [{ ...strictTool({}), allowed_callers: ['code_execution_20260120'] }] }],
    tool_choice: [{ tools: [forCode], tool_choice: { type: 'tool', name: 'get_weather' } }],
  },
  'web-tools': {
    valid: [{ tools: [{ ...WEB_SEARCH, allowed_domains: ['example.com/*/a'], blocked_domains: null }] }],
    'tools.0': [{ tools: [{ ...WEB_SEARCH, allowed_domains: ['a.com'], blocked_domains: ['b.com'] }] }],
    'tools.1.type': [
      {
        tools: [
          { ...WEB_SEARCH, type: 'web_search_20260209' },
          { ...CODE_EXECUTION, type: 'code_execution_20250825' },
        ],
      },
    ],
  },
  'mcp-toolset': {
    valid: [
      { ...MCP, $headers: { betas: ['mcp-client-2025-04-04'] } },
      { ...MCP, tools: [{ type: 'mcp_toolset', mcp_server_name: 'docs' }] },
    ],
    'mcp_servers.0': [{ ...MCP, $headers: { betas: ['mcp-client-2026-11-21'] } }],
    'warning mcp_servers.0': [MCP],
  },
  'unsupported-tool': {
    'tools.0.type': [
      { ...NEW, tools: [{ type: 'text_editor_20250124', name: 'str_replace_editor' }] },
      { tools: [{ type: 'bash_20241022', name: 'bash' }] },
      { model: 'claude-haiku-4-5', tools: [computer()] },
    ],
    'warning tools.0.type': [{ tools: [WAIT] }],
    'tools.0': [{ model: 'claude-haiku-4-5', tools: [{ type: 'web_fetch_20260209', name: 'web_fetch' }] }],
    'tools.0.model': [
      advised('claude-haiku-4-5', 'claude-haiku-4-5'),
      advised('claude-opus-4-7', 'claude-opus-4-6'),
      advised('claude-fable-5', 'claude-opus-5'),
    ],
    'warning tools.0.model': [advised('claude-opus-4-8', 'claude-sonnet-5-6')],
    valid: [
      advised('claude-opus-4-8', 'claude-opus-4-7'),
      advised('claude-sonnet-5', 'claude-opus-4-8'),
      {
        model: 'claude-haiku-4-5',
        tools: [
          CODE_EXECUTION,
          { type: 'web_search_20260318', name: 'web_search', allowed_callers: ['direct'] },
        ],
      },
      { ...NEW, tools: [computer()] },
    ],
  },
  'thinking-signature': {
    valid: [exchange([{ ...THINKING, thinking: '' }, call()], [result()])],
    'messages.1.content.0': [{ ...THINKING, signature: '' }, { type: 'redacted_thinking' }].map((block) =>
      exchange([block, call()], [result()]),
    ),
  },
  'thinking-order': {
    valid: [after(assistant(THINKING), assistant('Rain.'), QUESTION)],
    'messages.1.content.1': [exchange([THINKING, THINKING, call()], [result()])],
  },
  'thinking-dropped': {
    valid: [
      {
        ...BUDGET,
        ...after(assistant(THINKING, call()), user(result()), assistant(second), user(secondResult)),
      },
      { ...BUDGET, ...exchange(['Rain.'], ['Thanks.']) },
    ],
  },
  'thinking-binding': {
    valid: [{ ...exchange([THINKING, 'Rain.'], ['Thanks.']), $live: { editedFrom: 1 } }],
    example: { $live: { editedFrom: 1 } },
  },
  'simulated-content': {
    valid: [exchange([{ ...THINKING, signature: 'simulated_1' }, 'Rain.'], ['Thanks.'])],
    example: { $live: {} },
    'warning messages.1.content.1': [
      {
        ...searching(
          exchange(
            [serverCall(), { ...SEARCH_RESULT, content: [{ encrypted_content: 'simulated_1' }] }, 'Rain.'],
            ['Thanks.'],
          ),
        ),
        $live: {},
      },
    ],
  },
  'thinking-config': {
    'messages.0.output_config.effort': [
      { messages: [effort('low'), QUESTION] },
      { ...NEW, messages: [effort('huge'), QUESTION] },
    ],

    valid: [
      BUDGET,
      { model: 'claude-opus-9', ...BUDGET },
      { ...BUDGET, max_tokens: 1000, $headers: { betas: ['interleaved-thinking-2025-05-14'] } },
    ],
    'thinking.budget_tokens': [
      { ...BUDGET, max_tokens: 1024 },
      { thinking: { type: 'enabled', budget_tokens: 500 } },
    ],
    'thinking.type': [{ model: 'claude-haiku-4-5', thinking: { type: 'adaptive' } }],
    'output_config.effort': [{ thinking: { type: 'disabled' }, output_config: { effort: 'max' } }],
  },
  'request-shape': {
    valid: [{ system: [text('Be brief.')], tools: [] }],
    max_tokens: [{ max_tokens: undefined }, { max_tokens: '100' }],
    messages: [{ messages: 'Hello' }],
    tools: [{ tools: null }],
  },
  'tool-choice': {
    valid: [
      { tool_choice: { type: 'tool', name: 'get_weather' } },
      { tools: [], tool_choice: { type: 'auto' } },
    ],
    tool_choice: [
      { tools: [], tool_choice: { type: 'any' } },
      ...['required', null, { type: 'function', function: { name: 'get_weather' } }].map((tool_choice) => ({
        tool_choice,
      })),
    ],
  },
  'forced-tool': {
    valid: [{ thinking: { type: 'adaptive' }, tool_choice: { type: 'any' } }],
    tool_choice: [
      { model: 'claude-sonnet-5-6', tool_choice: { type: 'any' } },
      { ...NEW, tool_choice: { type: 'tool', name: 'get_weather' } },
    ],
  },
  'parameter-range': {
    valid: [{ max_tokens: 0 }, { model: 'claude-opus-9', max_tokens: 500_000 }],
    max_tokens: [{ max_tokens: 0, stream: true }],
    temperature: [{ temperature: 1.5, $headers: { version: '2023-06-01' } }],
  },
  'output-format': {
    valid: [{ output_format: { type: 'json_schema', schema: schema({ additionalProperties: false }) } }],
  },
  'api-version': {
    valid: [{ temperature: 0.7, $headers: { version: '2023-06-01' } }],
    example: { $headers: { version: '2026-10-21' } },
    'warning top_p': [{ top_p: 0.9, top_k: 5 }],
    'messages.0.content.0.citations': [
      { messages: [user(text('Hello', { citations: [{}] }))], $headers: { version: '2026-10-21' } },
    ],
  },
  'beta-header': {
    valid: [{ $headers: { betas: ['something-new-2030-01-01'] } }],
    example: { $headers: { betas: [] } },
    'warning betas': [{ $headers: { betas: ['true'] } }],
  },
  'cache-limit': {
    valid: [{ messages: [user(...times(4, () => text('a', MARK)))] }],
    cache_control: [{ ...MARK, messages: [user(...times(4, () => text('a', MARK)), 'b')] }],
    'system.4': [{ system: times(7, () => text('a', MARK)) }],
  },
  'cache-order': {
    valid: [{ tools: [tool(HOUR)], system: [text('a', MARK)] }],
    'messages.0.content.0.cache_control': [{ system: [text('a', MARK)], messages: [user(text('b', HOUR))] }],
  },
  'cache-place': {
    valid: [answered(MARK)],
    'messages.1.content.0.cache_control': [exchange([{ ...THINKING, ...MARK }, call()], [result()])],
  },
  'request-size': {
    valid: [{ messages: [user('a'.repeat(900_000))] }],
    example: { messages: times(100_001, () => QUESTION) },
    'warning messages': [{ model: 'claude-haiku-4-5', messages: [user('a'.repeat(900_000))] }],
  },
  'input-mismatch': {
    valid: [{ ...withProperty({ type: 'string', pattern: '^O' }), ...answered({}) }],
    'warning messages.1.content.0.input': [
      { ...withProperty({ type: 'string', pattern: '^B' }), ...answered({}) },
    ],
  },
  'undeclared-tool': { valid: [{ tools: undefined, ...answered({}) }] },
  'repeated-call': {
    valid: [
      after(
        assistant(call()),
        user(result(), 'Again.'),
        assistant(call({ id: 'toolu_02' })),
        user(secondResult),
      ),
    ],
  },
  'thin-description': { valid: [{ tools: [WEB_SEARCH, tool()] }] },
  'overlapping-tools': {
    'advice tools.1.name': [
      {
        tools: [
          tool(),
          tool({ name: 'fetchWeather', description: 'Gives the forecast for the coming week.' }),
        ],
      },
    ],
    valid: [
      { tools: [tool(), tool({ name: 'get_tides', description: 'Gives the times of high and low water.' })] },
    ],
  },
  'large-result': {
    valid: [answered({ content: 'a'.repeat(50_000) })],
    example: answered({ content: 'a'.repeat(200_000) }),
  },
};

/** The errors that only the user can mend. */
const UNMENDABLE =
  /waits for these results|no messages|browser_state` (needs|takes)|its result is one|`name` is missing. It|display_width|No tool may be named|limit is 100,000/;

function check(example) {
  const { $headers, $live, ...body } = exampleBody(example);
  return checkBody(parseJson(stringifyJson(body)), 'request', $headers, $live);
}

function expectOnly(rule, example, severity) {
  const report = check(example);
  const relevant = report.findings.filter((finding) => isError(finding) || finding.rule === rule.id);
  expect(relevant.map((finding) => `${finding.severity} ${finding.rule}`)).toEqual([
    `${severity} ${rule.id}`,
  ]);
  const [finding] = relevant;
  if (!isError(finding)) return finding;

  expect(locate(readApiError(apiErrorOf(report.findings.find(isError))), report).finding).toBe(finding);
  const before = stringifyJson(bodyOf(report.request));
  const repaired = repair(report).report;
  expect(stringifyJson(bodyOf(report.request))).toBe(before);
  const left = repaired.findings.filter(isError).map(({ message }) => message);
  expect(left).toEqual(finding.fix ? [] : [expect.stringMatching(UNMENDABLE)]);
  expect(repair(repaired).changes).toEqual([]);
  return finding;
}

test('every rule has its cases', () => {
  expect(Object.keys(CASES).toSorted()).toEqual(RULES.map(({ id }) => id).toSorted());
});

describe.each(RULES.map((rule) => [rule.id, rule]))('%s', (id, rule) => {
  const { valid, example, ...invalid } = CASES[id] ?? {};

  test('passes what the API accepts', () => {
    expect(asList(valid)).not.toEqual([]);
    for (const body of valid) {
      expect(check(body).findings.filter((finding) => isError(finding) || finding.rule === id)).toEqual([]);
    }
  });

  test('finds the fault in its own example', () => {
    const finding = expectOnly(rule, { ...rule.example, ...example }, rule.severity);
    if (isError(finding)) expect(readApiError(apiErrorOf(finding)).rules).toContain(rule);
  });

  const faults = Object.entries(invalid).flatMap(([place, bodies]) =>
    bodies.map((body, index) => [place, index, body]),
  );
  test.each(faults)('finds one fault at %s (%i)', (place, _, body) => {
    const [path, severity = 'error'] = place.split(' ').reverse();
    expect(dotted(expectOnly(rule, body, severity).path)).toBe(path);
  });
});
