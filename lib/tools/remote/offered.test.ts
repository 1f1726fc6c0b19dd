import { expect, test } from 'vitest';
import { resultSourceKindOf } from '../kinds';
import {
  answeredBy,
  changesBetween,
  describeChanges,
  differingFrom,
  following,
  missingFrom,
  offeredTools,
} from './offered';

const module = { name: 'tools.ts', isModule: true };
const mcp = { name: 'shop', isModule: false };
const tool = (name, description = '') => ({ name, description, input_schema: { type: 'object' } });
const offer = (server, ...tools) => offeredTools(server, { tools });
const entry = (definition, source) => ({ key: definition.name, definition, enabled: true, source });

test("a trace's tool is answered by the offered one of its name, and a mock stays", () => {
  const offered = offer(module, tool('a'), tool('b'));
  const tools = [
    entry(tool('a', 'As sent.')),
    entry(tool('b'), { kind: 'rules', rules: [] }),
    entry(tool('c')),
  ];
  const answered = answeredBy(tools, offered);
  expect(answered.map(resultSourceKindOf)).toEqual(['module', 'mock', 'manual']);
  expect(answered[0].definition).toBe(tools[0].definition);
  expect(answeredBy(answered, offered)).toBe(answered);
});

test('a module that was named by another path takes over its tools, renamed or not', () => {
  const renamed = [{ ...offer(module, tool('a'))[0], definition: tool('mine') }];
  const moved = offer({ name: 'src/tools.ts', isModule: true }, tool('a'));
  expect(answeredBy(renamed, moved)[0].source.mcp).toEqual(moved[0].source.mcp);
  expect(missingFrom(renamed, moved)).toEqual([]);
});

test('a name that two MCP servers have goes to neither, but to a module', () => {
  const offered = [...offer(mcp, tool('a')), ...offer({ name: 'other' }, tool('a'))];
  const kindWith = (...more) => resultSourceKindOf(answeredBy([entry(tool('a'))], [...offered, ...more])[0]);
  expect([kindWith(), kindWith(...offer(module, tool('a')))]).toEqual(['manual', 'module']);
});

test("a module's save changes, adds and switches off tools, and keeps what was added here", () => {
  const before = offer(module, tool('a'), tool('b'), tool('unused'));
  const after = offer(module, tool('a', 'New.'), tool('c'), tool('unused'));
  const cached = {
    ...before[0],
    definition: { ...tool('a', 'Mine.'), cache_control: { type: 'ephemeral' } },
  };
  const followed = following([cached, before[1]], before, after, module);
  expect(followed).toEqual([
    { ...cached, definition: { ...cached.definition, description: 'New.' } },
    { ...before[1], enabled: false },
    after[1],
  ]);
  expect(differingFrom(followed, after)).toEqual([]);
  expect(describeChanges(changesBetween(before, after))).toBe('changed a; added c; removed b');
  const unrelated = [entry(tool('z'))];
  expect(following(unrelated, before, after, module)).toBe(unrelated);
});

test("an MCP server's change leaves an edited field, which then shows as differing", () => {
  const before = offer(mcp, tool('a'), tool('b'));
  const after = offer(mcp, tool('a', 'New.'), tool('b', 'New.'), tool('c'));
  const followed = following(
    [{ ...before[0], definition: tool('a', 'Mine.') }, before[1]],
    before,
    after,
    mcp,
  );
  expect(followed.map(({ definition }) => definition.description)).toEqual(['Mine.', 'New.']);
  expect(differingFrom(followed, after)).toEqual([{ tool: followed[0], definition: tool('a', 'New.') }]);
});
