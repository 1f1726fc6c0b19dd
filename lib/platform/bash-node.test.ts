import { afterEach, expect, test, vi } from 'vitest';
import { sandboxSources } from '@/lib/tools/sandbox/sources';
import { runShellJob } from './bash-node';

const source = sandboxSources(runShellJob)({ definition: { type: 'bash_20250124', name: 'bash' } });
const bash = (command) =>
  source({ id: 'id', name: 'bash', input: { command } }, {}, new AbortController().signal);

afterEach(() => vi.useRealTimers());

test('a command past the time limit changes nothing, and the next one runs', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  const endless = bash('touch early; sleep 1000');
  while (vi.getTimerCount() === 0) await new Promise(setImmediate);
  vi.runAllTimers();
  expect(await endless).toEqual({
    output: { content: expect.stringContaining('time limit of 20 s'), isError: true },
    producer: 'sandbox',
  });
  expect((await bash('echo hi > a')).changes['file:/workspace/a']).toEqual({ type: 'text', text: 'hi\n' });
});
