import { expect, test } from 'vitest';
import { unpackCaptures } from '@/lib/local-api/captured';
import { Backlog } from './backlog';

const captureOf = (id, messages) => ({
  id,
  request: { model: 'm', messages, tools: [] },
  betas: [],
  startedAt: id,
  source: 'api' as const,
  outcome: { response: { id: `msg_${id}` } },
});
const result = (name) => ({ role: 'user', content: String(name).padEnd(2000, '.') });

test('requests that repeat their history fit in little more than what is distinct in them', () => {
  const history = Array.from({ length: 120 }, (_, turn) => result(turn));
  const sent = history.map((_, id) => captureOf(id, history.slice(0, id + 1)));
  const backlog = new Backlog(1.5 * JSON.stringify(history).length);
  for (const capture of sent) backlog.add(capture);

  const received = [];
  for (let batch = backlog.oldest(); batch.captures.length > 0; batch = backlog.oldest()) {
    expect(new Set(batch.texts).size).toBe(batch.texts.length);
    received.push(...unpackCaptures(batch));
    for (const { id } of batch.captures) backlog.acknowledge(id);
  }
  expect(received).toEqual(sent);
  expect(backlog.lost).toBe(0);
});

test('beyond its limit it counts all that it lets go, less what the page saved meanwhile', () => {
  const backlog = new Backlog(5000);
  for (let id = 1; id <= 10; id++) backlog.add(captureOf(id, [result(id)]));
  expect([backlog.lost, backlog.oldest().captures.map(({ id }) => id)]).toEqual([8, [9, 10]]);
  backlog.acknowledge(1);
  expect(backlog.lost).toBe(7);
});
