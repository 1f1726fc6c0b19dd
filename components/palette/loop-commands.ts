import { flushSync } from 'react-dom';
import { focusAwaitedField } from '@/components/timeline/awaited-field';
import { branchOf, pendingResultOf, type Conversation } from '@/lib/conversation/conversation';
import { nextStep } from '@/lib/loop/next-step';
import type { Call } from '@/lib/protocol/pairing';
import { labelOf, kindOf } from '@/lib/protocol/tools';
import { modelSourceLabel, useModel, type ModelChoice } from '@/lib/store/model';
import { notify } from '@/lib/store/notices';
import { setResultReady, takeOverCall } from '@/lib/store/pending-results';
import { addCustomTool, useToolEditor } from '@/lib/store/tools';
import { openDialog, showTool } from '@/lib/store/ui';
import { currentConversation, useWorkbench } from '@/lib/store/workbench';
import { isAnsweredByHand } from '@/lib/tools/kinds';
import { goToEnd } from '@/components/timeline/move-selection';
import type { Command } from './commands';

const MODEL_CHOICES: readonly ModelChoice[] = ['simulator', 'api', 'you', 'replay'];

/** What the loop takes from the user: a message, a result, and where its responses come from. */
export function loopCommands(conversation: Conversation): Command[] {
  const next = nextStep(conversation);
  const calls = next.kind === 'run-tools' ? next.calls : [];
  return [
    { title: 'Write a message', run: writeMessage },
    ...(calls.length === 0
      ? [{ title: 'Answer a call by hand', run: () => notify('No call is waiting.') }]
      : []),
    ...calls.map((call, index) => ({
      title: `Answer the call to ${call.name} by hand${calls.length > 1 ? ` (${index + 1} of ${calls.length})` : ''}`,
      run: () => answerByHand(call),
    })),
    ...MODEL_CHOICES.map((choice) => ({
      title: `Choose the model source: ${modelSourceLabel(choice)}`,
      run: () => chooseModelSource(choice),
    })),
  ];
}

export function toolCommands(conversation: Conversation): Command[] {
  const { tools } = branchOf(conversation).setup;
  return [
    { title: 'Add a new tool', run: () => addCustomTool() },
    { title: 'Add a tool from an example input', run: () => openDialog('infer-schema') },
    { title: 'Add tools by pasting them', run: () => openDialog('paste-tools') },
    { title: 'Add a built-in tool', run: () => openDialog('catalogue') },
    { title: 'Add a tool from an MCP server', run: () => openDialog('mcp') },
    ...tools.map(({ key, definition }) => ({
      title: `Show the tool ${labelOf(definition)}`,
      run: () => showTool(key),
    })),
    ...tools
      .filter(({ definition }) => kindOf(definition) !== 'server')
      .map(({ key, definition }) => ({
        title: `Choose the result source of ${labelOf(definition)}`,
        run: () => {
          showTool(key);
          useToolEditor.setState({ tab: 'source' });
        },
      })),
  ];
}

function writeMessage(): void {
  const { kind } = nextStep(currentConversation());
  if (kind === 'ask-user') return focusAtEnd();
  notify(
    `${kind === 'send' ? 'A request is due' : 'A call is waiting'}. A message can follow once the turn has ended.`,
  );
}

function answerByHand(call: Call): void {
  if (useWorkbench.getState().activity) return notify('The loop is running. Stop it first.');
  const branch = branchOf(currentConversation());
  if (pendingResultOf(branch, call.id)) setResultReady(call, false);
  else if (!isAnsweredByHand(branch.setup, call)) takeOverCall(call);
  focusAtEnd(call.id);
}

function focusAtEnd(callId?: string): void {
  flushSync(goToEnd);
  // The list draws its last row once it has scrolled there.
  requestAnimationFrame(() => requestAnimationFrame(() => focusAwaitedField(callId)));
}

/** The API's key and route are in the menu. */
function chooseModelSource(choice: ModelChoice): void {
  useModel.setState({ choice });
  if (choice === 'api') document.getElementById('model-source')?.click();
}
