import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { BLANK_SETUP, newTool, requestBody, setupOfBody, withTool } from '@/lib/conversation/setup';
import { parseJson, stringifyJson } from '@/lib/protocol/json';
import { MODELS } from '@/lib/protocol/models';
import { builtInDefinition, withVersion } from './catalogue';
import { inferSchema, withFloatsKept } from './infer-schema';
import { optionsOf } from './options';
import {
  withClosedObjects,
  withoutProperty,
  withPropertiesOf,
  withRenamedProperty,
  withType,
} from './parameters';
import { readTools } from './pasted-tools';
import {
  editableParams,
  paramsFault,
  withEditedParams,
  withModel,
  withThinking,
  withToolChoice,
} from './request-params';
import { draftToStore, layOut, listFromText, listToText, locator, objectFault, shownText } from './text';
import { takeTypedTokens } from './tokens';
import { copyOf, mergeTools, withMcpServerUrl, withTools } from './tool-list';

const change = (setup, tool, fields) => withTools(setup, withTool(setup, tool.key, fields).tools);

describe('editor text', () => {
  it('lays out any value without changing it', () => {
    fc.assert(
      fc.property(
        fc.jsonValue(),
        (value) => JSON.stringify(JSON.parse(layOut(value))) === JSON.stringify(value),
      ),
      { seed: 1 },
    );
    expect(layOut({ enum: [9007199254740993n] })).toBe('{\n  "enum": [9007199254740993]\n}');
  });

  it('shows a draft unless the value has moved on', () => {
    expect(shownText({ a: 1 }, '{"a":1}', objectFault).text).toBe('{"a":1}');
    expect(shownText({ a: 2 }, '{"a":1}', objectFault).text).toBe('{\n  "a": 2\n}');
    expect(shownText({ a: 2 }, '{"a":1\n"b":2}', objectFault)).toEqual({
      text: '{"a":1\n"b":2}',
      fault: 'Line 2: comma expected.',
    });
  });

  it('places a missing path at its nearest ancestor', () => {
    const locate = locator('{\n"a": {\n"b": "x"}}');
    expect(locate(['a', 'b'])).toEqual({ offset: 14, length: 3, line: 3 });
    expect(locate(['a', 'c', 0])).toEqual({ offset: 2, length: 3, line: 2 });
    expect(locate(['z'])).toEqual({ offset: 0, length: 1, line: 1 });
  });

  it('reads back any list from its one-line text', () => {
    const lists = fc.oneof(
      fc.array(fc.string()),
      fc.array(fc.oneof(fc.integer(), fc.string(), fc.constant(null))),
    );
    fc.assert(
      fc.property(lists, fc.boolean(), (list, ofStrings) => {
        expect(listFromText(listToText(list, ofStrings), ofStrings)).toEqual(list);
      }),
      { seed: 1 },
    );
  });
});

describe('tokens', () => {
  it('takes them from anywhere but a schema', () => {
    const input_schema = { properties: { authorization_token: { type: 'string' } } };
    const typed = {
      authorization_token: 'a',
      mcp_servers: [{ url: 'u', authorization_token: 'b' }],
      input_schema,
    };
    expect(takeTypedTokens(typed)).toEqual({
      clean: { mcp_servers: [{ url: 'u' }], input_schema },
      tokens: { u: 'b' },
    });
  });

  it('keeps them out of drafts', () => {
    expect(draftToStore('{"authorization_token": "abc', false)).toBe('{"authorization_token": "');
    expect(draftToStore('{"authorization_token": "abc"}', true)).toBeUndefined();
  });
});

describe('the list of tools', () => {
  it('keeps a beta header for as long as any tool needs it', () => {
    const [bash, computer] = ['bash_20241022', 'computer_20241022'].map((type) =>
      newTool(builtInDefinition(type)),
    );
    const both = withTools({ ...BLANK_SETUP, betas: ['mine'] }, [bash, computer]);
    const one = change(both, bash, { enabled: false });
    expect([both.betas, one.betas]).toEqual(Array(2).fill(['mine', 'computer-use-2024-10-22']));
    expect(withTools(one, []).betas).toEqual(['mine']);
  });

  it('leaves the rest of an imported request alone', () => {
    const body = { tools: [builtInDefinition('advisor_20260301')], mcp_servers: [{ name: 'stray' }] };
    const setup = setupOfBody(body);
    const next = withTools(setup, [...setup.tools, newTool({ name: 'a' })]);
    expect([next.params, next.betas]).toEqual([setup.params, undefined]);
  });

  it('moves an MCP server with its toolset', () => {
    const tool = newTool(builtInDefinition('mcp_toolset'));
    const added = withMcpServerUrl(withTools(BLANK_SETUP, [tool]), tool, 'https://example.com');
    const renamed = change(added, tool, { definition: { type: 'mcp_toolset', mcp_server_name: 'docs' } });
    const off = change(renamed, tool, { enabled: false });
    expect(off.params).toEqual(BLANK_SETUP.params);
    for (const setup of [renamed, change(off, tool, { enabled: true })])
      expect(setup.params.mcp_servers).toEqual([{ type: 'url', url: 'https://example.com', name: 'docs' }]);
  });

  it('follows a renamed tool in tool_choice', () => {
    const setup = setupOfBody({ tools: [{ name: 'a' }], tool_choice: { type: 'tool', name: 'a' } });
    expect(change(setup, setup.tools[0], { definition: { name: 'b' } }).params.tool_choice.name).toBe('b');
  });

  it.each([
    ['the forced tool', 'search_docs', 'find'],
    ['another tool', 'search', 'search'],
  ])('is not misled while the name of %s passes through a taken name and none', (_, forced, expected) => {
    let setup = setupOfBody({
      tools: [{ name: 'search' }, { name: 'search_docs' }],
      tool_choice: { type: 'tool', name: forced },
    });
    for (const name of ['search_', 'search', 'searc', undefined, 'find'])
      setup = change(setup, setup.tools[1], { definition: { name } });
    expect(setup.params.tool_choice.name).toBe(expected);
  });

  it('leaves a replaced tool switched off, and replaces none that has no name', () => {
    const mine = [{ ...newTool({ name: 'a' }), enabled: false, draft: '{' }, newTool({ name: '' })];
    const merged = mergeTools(mine, readTools([{ name: 'a', strict: true }, { name: '' }]).tools);
    expect(merged).toHaveLength(3);
    expect(merged[0]).toEqual({ key: mine[0].key, enabled: false, definition: { name: 'a', strict: true } });
  });

  it('names a copy apart', () => {
    const setup = setupOfBody({ tools: [{ name: 'a' }, { name: 'a_2' }] });
    expect(setup.tools.map((tool) => copyOf(tool, setup).definition.name)).toEqual(['a_3', 'a_3']);
  });

  it('keeps the source of a replaced tool, and both of two pasted namesakes', () => {
    const mine = newTool({ name: 'a' }, { kind: 'manual' });
    const merged = mergeTools([mine], readTools([{ name: 'a', description: 'new' }, { name: 'a' }]).tools);
    expect(merged).toMatchObject([
      { ...mine, definition: { description: 'new' } },
      { definition: { name: 'a' } },
    ]);
  });
});

describe('pasted tools', () => {
  const schema = { type: 'object' };
  it.each([
    ['Anthropic', { model: 'm', tools: [{ name: 'a', input_schema: schema }] }],
    ['Anthropic', { name: 'a', input_schema: schema }],
    ['OpenAI', [{ type: 'function', function: { name: 'a', parameters: schema } }]],
    ['OpenAI', { functions: [{ name: 'a', parameters: schema }] }],
    ['MCP', { jsonrpc: '2.0', result: { tools: [{ name: 'a', inputSchema: schema }] } }],
  ])('reads %s', (format, pasted) => {
    expect(readTools([pasted])).toMatchObject({
      format,
      tools: [{ definition: { name: 'a', input_schema: schema } }],
    });
  });

  it('takes every tool of every value, and counts what is none', () => {
    const request = { tools: [{ name: 'a' }, { name: '', input_schema: schema }, 5] };
    const { tools, skipped } = readTools([request, { type: 'message' }, { name: 'b' }, [{ name: 'a' }]]);
    expect([tools.map(({ definition }) => definition.name), skipped]).toEqual([['a', '', 'b'], 2]);
    expect(() => readTools([{ city: 'Oslo' }])).toThrow('no tool');
  });
});

describe('built-in tools', () => {
  it('offers an option from the version that brought it', () => {
    expect(optionsOf({ type: 'web_fetch_20260309' })).toHaveProperty('use_cache');
    expect(optionsOf({ type: 'web_fetch_20260209' })).not.toHaveProperty('use_cache');
    expect(Object.keys(optionsOf({ type: 'wait_20261101' }))).toEqual(['max_wait_seconds', 'cache_control']);
  });

  it('drops only the options that another version lacks', () => {
    const definition = { ...builtInDefinition('text_editor_20250728'), max_characters: 9, unknown: 1 };
    expect(withVersion(definition, 'text_editor_20250124')).toEqual({
      changed: { type: 'text_editor_20250124', name: 'str_replace_editor', unknown: 1 },
      dropped: ['max_characters'],
    });
  });
});

describe('parameters', () => {
  const text = '{"required":["b","a"],"properties":{"a":{"minimum":1},"b":true},"$defs":{}}';
  const schema = parseJson(text);

  it.each(['z', '__proto__'])('renames one to %s in its place', (name) => {
    expect(stringifyJson(withRenamedProperty(schema, 'a', name))).toBe(text.replaceAll('"a"', `"${name}"`));
  });

  it.each(['', 'b', '7'])('refuses the name "%s"', (name) => {
    expect(() => withRenamedProperty(schema, 'a', name)).toThrow(/name/);
  });

  it('gives the values that a schema names its new type', () => {
    const strings = { type: 'string', enum: ['1', '2', 'many'], default: '2' };
    const integers = withType(strings, 'integer');
    expect(integers).toEqual({ type: 'integer', enum: [1, 2, 'many'], default: 2 });
    expect(withType(integers, 'string')).toEqual(strings);
  });

  it('infers a number from a whole one that is written as a float', () => {
    const { properties } = inferSchema([parseJson(withFloatsKept('{"a": 10.0, "b": -1e3, "v 1.0": 10}'))]);
    expect(properties).toEqual({
      a: { type: 'number' },
      b: { type: 'number' },
      'v 1.0': { type: 'integer' },
    });
  });

  it('removes one from required too', () => {
    expect(withoutProperty(schema, 'a')).toEqual({ required: ['b'], properties: { b: true }, $defs: {} });
  });

  it('adds only those that are new', () => {
    const merged = withPropertiesOf(schema, { properties: { a: {}, c: {} }, required: ['c'] });
    expect(merged).toMatchObject({ properties: { a: { minimum: 1 }, c: {} }, required: ['b', 'a', 'c'] });
  });

  it('closes nested objects, but not one that is open on purpose', () => {
    const open = { type: 'object', additionalProperties: true };
    const closed = withClosedObjects({ properties: { open, list: { items: { type: 'object' } } } });
    expect(closed.properties).toEqual({
      open,
      list: { items: { type: 'object', additionalProperties: false } },
    });
  });
});

describe('request parameters', () => {
  it('mends what a new model would refuse', () => {
    const params = {
      max_tokens: 128_000,
      thinking: { type: 'adaptive' },
      tool_choice: { type: 'any' },
      output_config: { effort: 'max' },
    };
    expect(withModel(params, 'claude-haiku-4-5')).toEqual({
      changed: {
        model: 'claude-haiku-4-5',
        max_tokens: 64_000,
        thinking: { type: 'enabled', budget_tokens: 32_000 },
      },
      mended: ['max_tokens', 'thinking', 'tool_choice', 'output_config'],
    });
    expect(withModel(params, 'claude-next').mended).toEqual([]);
  });

  it('starts from defaults that every model accepts', () => {
    for (const model of Object.keys(MODELS)) expect(withModel(BLANK_SETUP.params, model).mended).toEqual([]);
  });

  it('makes room for the smallest thinking budget', () => {
    expect(withThinking({ max_tokens: 100 }, 'enabled')).toEqual({
      max_tokens: 2048,
      thinking: { type: 'enabled', budget_tokens: 1024 },
    });
  });

  it('gives tool_choice none no other field', () => {
    const serial = withToolChoice({}, { disable_parallel_tool_use: true });
    expect(withToolChoice(serial, { type: 'none' })).toEqual({ tool_choice: { type: 'none' } });
  });

  it('keeps the places of tools and messages through an edit', () => {
    const setup = setupOfBody({ model: 'm', tools: [{}], system: 's', messages: [{}] });
    const params = withEditedParams(setup.params, { ...editableParams(setup.params), stream: true });
    expect(Object.keys(requestBody({ ...setup, params }, [{}]))).toEqual([
      'model',
      'tools',
      'system',
      'messages',
      'stream',
    ]);
    expect(paramsFault('{"messages": []}')).toContain('`messages` cannot be set here');
  });
});
