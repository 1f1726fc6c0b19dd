import { expect, test } from 'vitest';
import { readConversations } from '@/lib/formats/read';
import { faultOf } from './fault';
import { findingsOf } from './findings';
import { traceSummaryOf } from './summary';
import { filterRows, overviewOf, sortRows } from './table';
import { LOGS } from './test-logs';

const rows = await Promise.all(
  Object.entries(LOGS).map(async ([name, text]) => {
    const [conversation] = (await readConversations([{ name, blob: new Blob([text]) }])).conversations;
    return {
      file: name.split('.')[0],
      conversation,
      summary: traceSummaryOf(conversation, findingsOf(conversation)),
    };
  }),
);
const namesOf = (some) => some.map(({ file }) => file);

test('the totals say which failed, why, and which tool errs', () => {
  expect(overviewOf(rows)).toMatchObject({
    conversations: 5,
    failed: 2,
    requests: 9,
    failedRequests: 3,
    dollars: expect.closeTo(6 * 0.0045, 10),
    unpriced: 1,
    causes: [
      { name: '529 overloaded_error', count: 2, conversations: 2 },
      { name: 'missing-result', kind: 'error' },
      { name: '400 invalid_request_error' },
    ],
    tools: [{ name: 'track', calls: 4, errors: 1 }],
    models: [{ name: 'claude-sonnet-4-6', requests: 9 }],
  });
});

test.each([
  [{ only: 'failed' }, ['overloaded', 'refused']],
  [{ cause: 'failure 529 overloaded_error' }, ['overloaded', 'retried']],
  [{ cause: 'failure 529 overloaded_error', outcome: 'end_turn' }, ['retried']],
  [{ tool: 'track', toolFailed: true }, ['failed-call']],
  [{ query: 'ORDER toolu_1' }, ['refused']],
  [{ model: 'claude-opus-4' }, []],
])('filters by %j', (filter, names) => expect(namesOf(filterRows(rows, filter))).toEqual(names));

test('failures come first, and what is unknown comes last in either order', () => {
  expect(namesOf(sortRows(rows)).slice(0, 2)).toEqual(['overloaded', 'refused']);
  for (const descending of [true, false])
    expect(namesOf(sortRows(rows, { column: 'cost', descending })).at(-1)).toBe('unsent');
});

test('a row opens on its fault, or on what the table is filtered by', () => {
  expect(rows.map(({ conversation }) => faultOf(conversation))).toMatchObject([
    { problem: { message: 2, block: 0 } },
    { problem: { message: 2, attempt: 1 } },
    { finding: { rule: 'missing-result' } },
    { problem: { message: 2, attempt: 1 } },
    undefined,
  ]);
  expect(faultOf(rows[3].conversation, { tool: 'track' })).toMatchObject({
    problem: { message: 1, block: 0 },
  });
});
