import { expect, test } from 'vitest';
import { withBranch } from '@/lib/conversation/conversation';
import { newTool } from '@/lib/conversation/setup';
import { example } from '@/lib/lessons/examples/build';
import { GET_WEATHER } from '@/lib/lessons/examples/tools';
import { appendPrompt } from '@/lib/loop/prompt';
import { TestRunner } from '@/lib/loop/test-runner';
import { shownRequest } from './shown-request';

test.each(['max_tokens', 'refusal', 'empty_turn'])(
  'after %s, the next request is shown as a follow-up will send it',
  async (next) => {
    const start = example({ title: '', prompt: 'Weather in Oslo?', tools: [newTool(GET_WEATHER)] });
    const host = new TestRunner({ ...start, simulation: { next } });
    await host.step();
    const { body } = shownRequest({ conversation: withBranch(host.conversation, { prompt: 'Go on' }) });
    host.update((conversation) => appendPrompt(conversation, 'Go on'));
    expect(body).toEqual(host.request);
  },
);
