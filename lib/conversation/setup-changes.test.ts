import { expect, test } from 'vitest';
import { setupOfBody } from './setup';
import { changedFields } from './setup-changes';

const changes = (left, right, how) => changedFields(setupOfBody(left), setupOfBody(right), how);
const withSchema = (input_schema) => ({ tools: [{ name: 'a', input_schema }] });
const cache_control = { type: 'ephemeral' };

test.each([
  ['tools', withSchema({ properties: {} }), withSchema({ properties: { caller: {} } })],
  ['tools', withSchema({}), withSchema({ default: null })],
  ['tools', withSchema({ const: {} }), withSchema({ const: { is_error: false } })],
  ['tools', { tools: [{ input_examples: [{}] }] }, { tools: [{ input_examples: [{ caller: 1 }] }] }],
  ['tools', { tools: [{ configs: {} }] }, { tools: [{ configs: { caller: { enabled: false } } }] }],
  [
    'output_config',
    { output_config: { format: { schema: { properties: {} } } } },
    { output_config: { format: { schema: { properties: { cache_control: {} } } } } },
  ],
  ['temperature', { temperature: 0 }, {}],
])('a change to %s always counts, case %#', (field, left, right) => {
  expect(changes(left, right, 'loosely')).toEqual([field]);
  expect(changes(right, left, 'exactly')).toEqual([field]);
});

test.each([
  ['system', { system: 'Hi' }, { system: [{ type: 'text', text: 'Hi', cache_control }] }],
  ['tools', { tools: [{ name: 'a' }] }, { tools: [{ name: 'a', strict: null, cache_control }] }],
  ['cache_control', {}, { cache_control }],
])('another spelling of %s counts only in an exact comparison', (field, left, right) => {
  expect(changes(left, right, 'loosely')).toEqual([]);
  expect(changes(left, right, 'exactly')).toEqual([field]);
});
