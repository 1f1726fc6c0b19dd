import { expect, test } from 'vitest';
import { appendMessage } from '@/lib/conversation/append';
import { branchOf, newConversation, withBranch } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { editResult, saveAsMock } from './pending-results';
import { addCustomTool, currentSetup } from './tools';
import { currentConversation, updateConversation, useWorkbench } from './workbench';

const append = (role, block) =>
  updateConversation((conversation) =>
    withBranch(appendMessage(conversation, { role, content: [block] }), { answers: undefined }),
  );

test('a mock gets the result that was typed, even if a Step uses that up while the mock is being saved', async () => {
  useWorkbench.setState({ conversation: newConversation('Test') });
  addCustomTool();
  append('user', { type: 'text', text: 'Go' });
  append('assistant', { type: 'tool_use', id: 'toolu_1', name: 'new_tool', input: {} });
  const [call] = historyOf(currentConversation()).pairing.entries[1].calls;
  editResult(call, { content: 'High tide' });

  const saving = saveAsMock(call);
  append('user', { type: 'tool_result', tool_use_id: 'toolu_1', content: 'High tide' });
  await saving;
  expect(currentSetup().tools[0].source.rules).toMatchObject([
    { replies: [{ output: { content: 'High tide' } }] },
  ]);
  expect(branchOf(currentConversation()).answers).toBeUndefined();
});
