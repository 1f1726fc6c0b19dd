import { expect, test } from 'vitest';
import { appendExchange, appendMessage } from '@/lib/conversation/append';
import { forkWithMessages } from '@/lib/conversation/branches';
import { branchOf, newConversation, withSetup } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { BLANK_SETUP, newTool } from '@/lib/conversation/setup';
import { checkRequest } from './check';
import { checkBranch, checkConversation, forkWithRepair } from './conversation';
import { assistant, call, QUESTION, result, THINKING, tool, user } from './examples';
import { checkForLive } from './live';
import { dotted } from './path';
import { repair } from './repair';

const setup = { ...BLANK_SETUP, tools: [newTool(tool())] };
const holding = (...messages) =>
  messages.reduce((open, message) => appendMessage(open, message), newConversation('', { setup }));
const answer = (open, content, source = 'recording') =>
  appendExchange(open, source, branchOf(open).setup, { response: { content } });
const refuse = (open, message) =>
  appendExchange(open, 'recording', setup, {
    failure: { type: 'invalid_request_error', status: 400, message },
  });
const brief = (findings) => findings.map(({ severity, rule, path }) => `${severity} ${rule} ${dotted(path)}`);

test('a recorded request that ends on a call is an error, though its branch is only a record', () => {
  const waiting = holding(QUESTION, assistant(call()));
  expect(checkConversation(waiting)).toEqual([]);
  const message =
    'messages.1: `tool_use` ids were found without `tool_result` blocks immediately after: toolu_01.';
  expect(checkConversation(refuse(waiting, message))).toMatchObject([
    { severity: 'error', rule: 'missing-result', recorded: message },
  ]);
});

test('a 400 that the body does not explain is still tied to its block', () => {
  const open = holding(QUESTION, assistant(THINKING, 'Rain.'), QUESTION);
  const refused = refuse(open, 'messages.1.content.0: Invalid `signature` in `thinking` block');
  expect(brief(checkConversation(refused))).toEqual(['error thinking-signature messages.1.content.0']);
  expect(repair(checkBranch(refused)).report.request.pairing.messages[1]).toEqual(assistant('Rain.'));
  expect(checkConversation(refuse(open, 'Your credit balance is too low.'))).toEqual([]);
});

test('a refusal no longer holds once a parameter is removed or a header is added', () => {
  const sent = { ...setup, params: { ...setup.params, metadata: { user_id: 'a' } } };
  const failure = { type: 'invalid_request_error', status: 400, message: 'messages.0: Not allowed.' };
  const refused = appendExchange(holding(QUESTION), 'api', sent, { failure });
  const isHeld = (now) =>
    checkBranch(withSetup(refused, () => now)).findings.some(({ recorded }) => recorded);
  expect([sent, setup, { ...sent, betas: ['files-api-2025-04-14'] }].map(isHeld)).toEqual([
    true,
    false,
    false,
  ]);
});

test('a fault that many requests of a log share is reported once', () => {
  let open = holding(user(result()));
  for (let turn = 0; turn < 3; turn++)
    open = appendMessage(answer(open, [{ type: 'text', text: 'Yes.' }]), QUESTION);
  expect(brief(checkConversation(open))).toEqual(['error orphan-result messages.0.content.0']);
});

test('a repair is a new branch, on which a tool keeps its mock', () => {
  const broken = newTool(tool({ name: 'a.b' }), { kind: 'rules', rules: [] });
  const open = withSetup(holding(QUESTION, assistant(call({ name: 'a.b' })), QUESTION), (old) => ({
    ...old,
    tools: [broken],
  }));
  const forked = forkWithRepair(open, repair(checkBranch(open)));
  expect(checkBranch(forked).findings).toEqual([]);
  expect(forked.branches[0]).toEqual(open.branches[0]);
  expect(branchOf(forked).setup.tools).toEqual([{ ...broken, definition: tool({ name: 'a_b' }) }]);
});

test('a step or a keystroke reads no message that was checked before', () => {
  let reads = 0;
  const watched = (block) => new Proxy(block, { get: (target, key) => (reads++, target[key]) });
  const messages = [
    QUESTION,
    assistant(watched({ type: 'text', text: 'Looking.' }), call()),
    user(watched(result())),
    assistant('Rain.'),
    QUESTION,
  ];
  checkRequest(setup, messages, 'request');
  reads = 0;
  checkRequest(setup, [...messages, assistant('Again.'), QUESTION], 'request');
  checkRequest({ ...setup, tools: [newTool(tool({ description: 'Edited' }))] }, messages, 'request');
  expect(reads).toBe(0);
});

const thought = (source = 'api', block = THINKING) =>
  appendMessage(answer(holding(QUESTION), [block, call()], source), user(result()));

test('before a live request, thinking is stale once what precedes it has changed', () => {
  const open = thought();
  const { messages } = historyOf(open);
  const stale = ['warning thinking-binding messages.1.content.0'];
  const withParams = (params) => withSetup(open, (old) => ({ ...old, params: { ...old.params, ...params } }));
  expect(checkForLive(open).findings).toEqual([]);
  expect(checkForLive(withParams({ max_tokens: 9 })).findings).toEqual([]);
  expect(checkForLive(forkWithMessages(open, messages.with(0, user(QUESTION.content)))).findings).toEqual([]);
  expect(
    checkForLive(forkWithMessages(open, messages.with(2, user(result({ content: 'Snow.' }))))).findings,
  ).toEqual([]);
  expect(brief(checkForLive(withParams({ system: 'New.' })).findings)).toEqual(stale);
  expect(brief(checkForLive(forkWithMessages(open, messages.with(0, user('Bergen?')))).findings)).toEqual(
    stale,
  );
});

test('the way out of simulated thinking leaves nothing to warn of', () => {
  const open = thought('simulator', { ...THINKING, signature: 'simulated_1' });
  const report = checkForLive(open);
  expect(brief(report.findings)).toEqual(['warning simulated-content messages.1.content.0']);
  expect(checkBranch(open).findings).toEqual([]);
  expect(checkForLive(forkWithRepair(open, repair(report, report.findings))).findings).toEqual([]);
});
