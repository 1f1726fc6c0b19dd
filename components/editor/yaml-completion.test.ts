import { expect, test } from 'vitest';
import { SUITE_SCHEMA } from '@/lib/suites/schema';
import { completionsAfter } from './yaml-completion';

test.each([
  ['', 'cases'],
  ['runs: 3\n', 'variants'],
  ['cases:\n  - ', 'prompt'],
  ['cases:\n- name: A\n  prompt: "broken\n# note\n  ', 'expect'],
  ['cases:\n  - name: A\n  - expect:\n      first: a\n      ', 'never'],
  ['cases:\n  - expect:\n      calls:\n        - { tool: a, ', 'input_schema'],
  ['cases:\n  - expect: { only: ', 'true'],
  ['variants:\n  new:\n    request:\n      ', 'model'],
  ['mocks:\n  find:\n    - ', 'result'],
])('after %j comes %s', (before, label) => {
  const labels = completionsAfter(before, SUITE_SCHEMA).map((completion) => completion.label);
  expect(labels).toContain(label);
  expect(labels.includes('$schema')).toBe(['cases', 'variants'].includes(label));
});
