import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { appendMessage } from '@/lib/conversation/append';
import { newConversation } from '@/lib/conversation/conversation';
import { STOPPED, STREAM_CUT } from '@/lib/protocol/failure';
import { givePrices } from '@/lib/protocol/prices';
import { costOf } from '@/lib/protocol/usage';
import { chargesOf } from './charges';
import { profileOf, Profiler, wholeOf } from './profile';
import { spendingOf } from './spending';
import { summaryOf } from './summary';
import {
  call,
  exchange,
  growing,
  logged,
  MODEL,
  prompt,
  result,
  results,
  said,
  turn,
  words,
} from './test-runs';

/** In millionths of a dollar, which at this model's prices is one uncached token. */
const micro = (dollars) => Math.round(dollars * 1e8) / 100;
const partsOf = (exchanges, range) =>
  Object.fromEntries(
    spendingOf(profileOf(logged(exchanges)), range).parts.map(({ name, amount }) => [name, micro(amount)]),
  );
const leadsOf = (exchanges) => spendingOf(profileOf(logged(exchanges))).leads;

const ask = prompt(100);
const [read, file] = [turn(call('a', 'read')), results(result('a', 3000))];
const [test1, report] = [turn(call('b', 'test')), results(result('b', 200, true))];
const system = { request: { system: words(1000) } };
const CACHED = [
  exchange([ask], read, [0, 1100, 0, 50], system),
  exchange([ask, read, file], test1, [1100, 3050, 0, 50], system),
  exchange([ask, read, file, test1, report], said('Done.'), [4150, 0, 250, 10], system),
];

describe('worked out by hand', () => {
  test('a block pays for every request that carried it, at the price of its place there', () => {
    expect(partsOf(CACHED)).toEqual({
      'System prompt': 1000 * 1.25 + 2 * 100,
      Prompts: 100 * 1.25 + 2 * 10,
      'read calls': 50 * 1.25 + 5,
      'read results': 3000 * 1.25 + 300,
      'test calls': 50,
      'test results': 200,
      Output: 110 * 5,
    });
  });

  test('a range charges only its own requests', () => {
    expect(partsOf(CACHED, { from: 2, to: 3 })).toMatchObject({ 'read results': 300, 'System prompt': 100 });
  });

  test('a block that the cache ends in pays both prices', () => {
    const run = [
      exchange([ask], read, [0, 0, 100, 0]),
      exchange([ask, read, file], test1, [1150, 0, 2000, 0]),
    ];
    expect(partsOf(run)['read results']).toBe(1000 * 0.1 + 2000);
  });

  test('what a request adds is shared among its new blocks, and leaves the older ones as they were', () => {
    const run = [exchange([ask], read, [0, 0, 100, 0]), exchange([ask, read, file], test1, [0, 0, 6200, 0])];
    expect(partsOf(run)).toEqual({ Prompts: 200, 'read calls': 100, 'read results': 6000 });
  });

  test('a system prompt that was not recorded is its own part, and lies first in the cache', () => {
    const run = [
      exchange([ask], read, [9000, 100, 0, 0], { inferred: true }),
      exchange([ask, read, file], test1, [9100, 3050, 0, 0], { inferred: true }),
    ];
    expect(partsOf(run)).toMatchObject({ 'Not in the trace': 1800, Prompts: 135, 'read results': 3750 });
  });

  test('a block stops paying when it is trimmed away, and one that stays is still one block', () => {
    const [again, more] = [turn(call('c', 'test')), results(result('c', 100))];
    const profile = profileOf(
      logged([
        exchange([ask], read, [0, 0, 100, 0]),
        exchange([ask, read, file], test1, [0, 0, 3150, 0]),
        exchange([ask, read, file, test1, report], again, [0, 0, 3400, 0]),
        exchange([ask, test1, report, again, more], said('Done.'), [0, 0, 500, 0]),
      ]),
    );
    const [first, second] = spendingOf(profile).parts;
    expect([first.name, micro(first.amount)]).toEqual(['read results', 6000]);
    expect(second.largest(5).shares.map(({ amount }) => micro(amount))).toEqual([400, 100]);
    const { shares, rest } = second.largest(1);
    expect([second.count, shares.length, micro(rest)]).toEqual([2, 1, 100]);
    expect(profile.requests[3].rewrite).toEqual({ kind: 'rewritten', lengthBefore: 6 });
    expect(summaryOf(profile)).toMatchObject({ calls: 3, failedCalls: 1 });
  });

  test('input that shrinks with no change in the trace comes off the messages', () => {
    const run = [
      ...CACHED.slice(0, 2),
      exchange([ask, read, file, test1, report], said('.'), [0, 0, 2700, 0], system),
    ];
    expect(profileOf(logged(run)).layout.contexts[2].bySource).toMatchObject({ system: 1000, results: 1600 });
  });

  test("what the server's own loop read is not put down to the prompt", () => {
    const search = { type: 'server_tool_use', id: 's', name: 'web_search', input: {} };
    const found = turn(search, { type: 'web_search_tool_result', tool_use_id: 's', content: [] });
    expect(partsOf([exchange([ask], found, [0, 0, 9000, 0])])).toEqual({
      Prompts: 100,
      'Server tools': 8900,
    });
  });

  test('without usage, estimated tokens are shared out instead, and the cost is unknown', () => {
    const history = [ask, read, file, test1, report, said('Done.')];
    const profile = profileOf(
      history.reduce((so, message) => appendMessage(so, message), newConversation('')),
    );
    expect(profile.unit).toBe('tokens');
    expect(spendingOf(profile).parts[0]).toMatchObject({ name: 'read results', amount: 6000 });
    expect(summaryOf(profile)).toMatchObject({
      durationMs: undefined,
      calls: 2,
      totals: { dollars: undefined },
    });
  });
});

describe('worth a look', () => {
  test('an expired cache costs what was written again, less what reading it would have', () => {
    const run = [
      exchange([ask], read, [0, 1100, 0, 0], { ...system, startedAt: 1 }),
      exchange([ask, read, file], test1, [0, 4150, 0, 0], { ...system, startedAt: 540_001 }),
    ];
    const [lead] = leadsOf(run);
    expect(lead).toMatchObject({ kind: 'miss', where: 'request 2', isExact: true });
    expect(lead.text).toContain('expired in the 9 minutes');
    expect(micro(lead.amount)).toBe(1265);
  });

  test('a large result that is carried for long, a circle, no cache, and tools never called', () => {
    const tools = ['read', 'test', 'deploy'].map((name) => ({ name, description: words(300) }));
    const messages = [ask, read, file];
    const run = [exchange([ask], read, [0, 0, 1030, 0], { request: { tools } })];
    for (let lap = 0; lap < 5; lap++) {
      const again = turn(call(`t${lap}`, 'test'));
      run.push(exchange([...messages], again, [0, 0, 4080 + 250 * lap, 0], { request: { tools } }));
      messages.push(again, results(result(`t${lap}`, 200, true)));
    }
    const leads = Object.fromEntries(leadsOf(run).map((lead) => [lead.kind, lead]));
    expect(leads.carried.text).toBe('One `read` result (a.ts) of about 3,000 tokens was sent 5 times.');
    expect(micro(leads.carried.amount)).toBe(15_000);
    expect(leads.circle).toMatchObject({
      text: '`test` went round 4 times with the same failure.',
      where: 'requests 3–5',
    });
    expect(micro(leads.circle.amount)).toBe(4330 + 4580 + 4830);
    expect(leads.uncalled.text).toBe('1 of 3 tools was sent and never called: `deploy`.');
    expect(micro(leads.uncalled.amount)).toBeCloseTo(6 * 310, -2);
    expect(micro(leads.uncached.amount)).toBe((1030 + 4080 + 4330 + 4580 + 4830) * 0.9);
  });
});

test('a call lasts until its result went out at the latest, and waiting for the person is not work', () => {
  const done = said('Done.');
  const profile = profileOf(
    logged([
      exchange([ask], read, [], { startedAt: 1000, durationMs: 500 }),
      exchange([ask, read, file], done, [], { startedAt: 3000, durationMs: 1000 }),
      exchange([ask, read, file, done, prompt(5)], said('Bye.'), [], { startedAt: 60_000, durationMs: 1000 }),
    ]),
  );
  expect(profile.calls).toMatchObject([
    { time: { start: 1500, end: 3000 }, isBounded: true, spot: { message: 2 } },
  ]);
  expect(profile.prompts.map(({ at }) => at)).toEqual([1000, 60_000]);
  expect(summaryOf(profile)).toMatchObject({ durationMs: 60_000, workingMs: 4000, outcome: 'end_turn' });
  expect(summaryOf(profile, { from: 0, to: 1 })).toMatchObject({ durationMs: 2000, calls: 1 });
});

test('a profiler forgets a result that was never sent, and prices that have changed', () => {
  const [first, second] = growing(CACHED);
  const profiler = new Profiler();
  const failed = appendMessage(first, results(result('a', 30, true)));
  expect(profiler.profileOf(failed).calls).toMatchObject([{ isFailed: true }]);
  expect(profiler.profileOf(second).calls).toMatchObject([{ isFailed: false }, {}]);
  givePrices({ [MODEL]: { input: 0, output: 1, cacheRead: 0 } });
  onTestFinished(() => givePrices({}));
  expect(micro(spendingOf(profiler.profileOf(second)).total)).toBe(100);
});

test('a request that the user stopped has not failed', () => {
  const sent = (failure) => ({ request: { model: MODEL, messages: [ask] }, failure });
  const summary = summaryOf(profileOf(logged([sent(STREAM_CUT), sent(STOPPED)])));
  expect(summary).toMatchObject({ outcome: 'stopped', totals: { requests: 2, failedRequests: 1 } });
});

describe('whatever the client did, and whatever the usage says', () => {
  const count = fc.oneof(fc.constant(0), fc.nat(60), fc.nat(50_000));
  const steps = fc.array(
    fc.record({
      usage: fc.option(fc.tuple(count, count, count, count), { freq: 10 }),
      size: fc.integer({ min: 20, max: 4000 }),
      change: fc.constantFrom('none', 'none', 'none', 'trim', 'compact', 'system', 'fail', 'server'),
    }),
    { minLength: 1, maxLength: 25 },
  );

  function runOf(plan) {
    let [messages, request] = [[ask], { tools: [{ name: 'read' }] }];
    return plan.map(({ usage, size, change }, index) => {
      if (change === 'trim' && messages.length > 3) messages = messages.toSpliced(1, 2);
      if (change === 'compact' && index > 0) messages = [prompt(size, 's'), ...messages.slice(-2)];
      if (change === 'system') request = { ...request, system: words(size) };
      if (change === 'fail')
        return { request: { model: MODEL, messages }, failure: { type: 'x', message: '' } };
      const server = change === 'server' ? [{ type: 'web_search_tool_result', tool_use_id: 's' }] : [];
      const reply = turn(...server, call(`c${index}`, `tool${size % 3}`));
      const sent = exchange(messages, reply, usage ?? [], { request });
      messages = [...messages, reply, results(result(`c${index}`, size))];
      return sent;
    });
  }

  test('the parts add up to the recorded usage, in any range', () => {
    const property = fc.property(steps, fc.nat(), fc.nat(), (plan, a, b) => {
      const profile = profileOf(logged(runOf(plan)));
      const [from, to] = [a, b].map((n) => n % (profile.requests.length + 1)).sort((x, y) => x - y);
      for (const range of [wholeOf(profile), { from, to }]) {
        const { total, parts } = spendingOf(profile, range);
        const sent = profile.requests.slice(range.from, range.to);
        const paid = sent.reduce((sum, { exchange }) => sum + (costOf(exchange.response) ?? 0), 0);
        if (profile.unit === 'dollars') expect(total).toBeCloseTo(paid, 9);
        expect(parts.reduce((sum, { amount }) => sum + amount, 0)).toBeCloseTo(total, 7);
      }
      for (const { index, usage } of profile.requests.filter((request) => request.usage)) {
        const sizes = Object.values(profile.layout.contexts[index].bySource);
        expect(sizes.reduce((sum, size) => sum + size)).toBeCloseTo(usage.input, 4);
      }
    });
    fc.assert(property, { seed: 16, numRuns: 100 });
  });

  test('measured as it grows, or a little at a time, a run has the profile that it has when measured whole', () => {
    const figuresOf = (profile) => {
      const spending = spendingOf(profile);
      const parts = spending.parts.map((part) => ({ ...part, largest: part.largest(5) }));
      return { ...summaryOf(profile), ...spending, parts, calls: profile.calls };
    };
    const property = fc.property(steps, fc.nat(), (plan, back) => {
      const stages = growing(runOf(plan));
      const profiler = new Profiler();
      let before;
      for (const stage of stages) {
        const profile = profiler.profileOf(stage);
        expect(figuresOf(profile)).toEqual(figuresOf(profileOf(stage)));
        if (before) expect(profile.layout.contexts[0]).toBe(before.layout.contexts[0]);
        before = profile;
      }
      const earlier = stages[back % stages.length];
      while (!profiler.advance(earlier, () => false));
      expect(figuresOf(profiler.profileOf(earlier))).toEqual(figuresOf(profileOf(earlier)));
    });
    fc.assert(property, { seed: 16, numRuns: 30 });
  });

  test('the one sweep agrees with charging every block of every request in turn', () => {
    const property = fc.property(steps, (plan) => {
      const profile = profileOf(logged(runOf(plan)));
      const expected = new Map();
      for (const { index, usage, cost } of profile.requests.filter((request) => request.cost)) {
        const { head, top, scale, tail } = profile.layout.contexts[index];
        const messages = [];
        for (let layer = top; layer; layer = layer.below)
          messages.unshift({ piece: layer.piece, tokens: (layer.end - layer.start) * scale });
        const priceUpTo = (at) =>
          0.1 * Math.min(at, usage.cacheRead) +
          1.25 * Math.min(Math.max(at - usage.cacheRead, 0), usage.cacheWrite) +
          Math.max(at - usage.cacheRead - usage.cacheWrite, 0);
        let at = 0;
        for (const { piece, tokens } of [...head, ...messages, ...(tail ? [tail] : [])]) {
          expected.set(piece, (expected.get(piece) ?? 0) + priceUpTo(at + tokens) - priceUpTo(at));
          at += tokens;
        }
        expect(priceUpTo(at) / 1e6).toBeCloseTo(cost.input + cost.cacheRead + cost.cacheWrite, 9);
      }
      const charges = chargesOf(profile.layout, profile.requests, wholeOf(profile), 'dollars');
      for (const piece of profile.layout.pieces)
        expect(charges.amountOf(piece) * 1e6).toBeCloseTo(expected.get(piece) ?? 0, 3);
    });
    fc.assert(property, { seed: 16, numRuns: 100 });
  });
});
