import { expect, test } from 'vitest';
import { TreeBuilder, applyUpdate } from '@/lib/conversation/builder';
import { checkBranch } from './conversation';
import { call, exampleBody, exchange } from './examples';
import { repair } from './repair';

/** A history with a call that has no result, and perhaps a request that carried it. */
function imported(rebuilt, request?) {
  const body = exampleBody(exchange([call()], ['Stop.']));
  const builder = new TreeBuilder('test');
  builder.rebuilt = rebuilt;
  const setup = builder.addSetup(body);
  const head = builder.addHistory(body.messages);
  builder.addBranch({ name: 'main', head, setup });
  if (request) builder.addExchange({ source: 'recording', parent: head, setup, ...request });
  return applyUpdate(undefined, builder.takeUpdate());
}
const faultOf = (report) => report.findings.find(({ rule }) => rule === 'missing-result');
const failure = {
  type: 'invalid_request_error',
  status: 400,
  message: faultOf(checkBranch(imported(undefined))).apiError,
};

test.each([
  ['converted', undefined, 'warning'],
  ['converted', {}, 'warning'],
  ['converted', { failure }, 'error'],
  ['converted', { source: 'api' }, 'error'],
  ['pieced-together', { inferred: true }, 'warning'],
  ['pieced-together', {}, 'error'],
])('on %s history with the request %j, a fault is a(n) %s', (rebuilt, request, severity) => {
  const fault = faultOf(checkBranch(imported(rebuilt, request)));
  expect([fault.severity, fault.message.includes('may tidy')]).toEqual([severity, severity === 'warning']);
});

test('history that is to be sent next has errors, and a repair mends them', () => {
  const conversation = imported('converted');
  expect(faultOf(checkBranch(conversation, 'request')).severity).toBe('error');
  expect(repair(checkBranch(conversation)).changes).toMatchObject([{ rule: 'missing-result' }]);
});
