import { expect, test } from 'vitest';
import { applyUpdate, TreeBuilder } from '@/lib/conversation/builder';
import { ExchangeLog } from '@/lib/conversation/builder/log';
import { chaptersCovered } from './chapters';
import { checkConversation } from './conversation';

const round = (n, content = 'ok') => [
  { role: 'assistant', content: [{ type: 'tool_use', id: `toolu_${n}`, name: 'f', input: { n } }] },
  { role: 'user', content: [{ type: 'tool_result', tool_use_id: `toolu_${n}`, content }] },
];

/** 100 accepted requests, each with the last 30 rounds. `change` gets each one's rounds and its number. */
function slidingWindow(change = (rounds) => rounds) {
  const [log, builder] = [new ExchangeLog(), new TreeBuilder('log')];
  for (let n = 0; n < 100; n++) {
    const rounds = Array.from({ length: n }, (_, earlier) => round(earlier));
    const messages = [{ role: 'user', content: 'Go' }, ...change(rounds, n).slice(-30).flat()];
    const request = { model: 'claude-sonnet-4-6', max_tokens: 99, messages };
    log.add({ request, response: { ...round(n)[0], stop_reason: 'tool_use' }, line: n + 1 }, () => builder);
  }
  return applyUpdate(undefined, builder.takeUpdate());
}

const found = (conversation, rule) =>
  checkConversation(conversation).filter((finding) => finding.rule === rule);

test('few of the requests of a sliding window are checked in full', () => {
  expect(chaptersCovered(slidingWindow()).size).toBeGreaterThan(55);
});

test.each([40, 41, 57, 73])('a bad cut in request %i alone is found, with its line', (line) => {
  const cut = (rounds, n) => (n + 1 === line ? rounds.with(-30, rounds.at(-30).slice(1)) : rounds);
  expect(found(slidingWindow(cut), 'orphan-result')).toMatchObject([{ line }]);
});

test.each([
  ['stays', 30],
  ['is soon cleared', 2],
])('a large result that %s is reported once', (_, kept) => {
  const large = (rounds, n) =>
    n > 50 && n <= 50 + kept ? rounds.with(50, round(50, 'word '.repeat(60_000))) : rounds;
  expect(found(slidingWindow(large), 'large-result')).toHaveLength(1);
});
