import { flushSync } from 'react-dom';
import { focusAwaitedField } from '@/components/timeline/awaited-field';
import { branchOf, pendingResultOf, type Conversation } from '@/lib/conversation/conversation';
import { nextStep } from '@/lib/loop/next-step';
import t from '@/lib/messages/en/palette';
import type { Call } from '@/lib/protocol/pairing';
import { labelOf, kindOf } from '@/lib/protocol/tools';
import { MODEL_CHOICES, modelSourceLabel, useModel, type ModelChoice } from '@/lib/store/model';
import { notify } from '@/lib/store/notices';
import { setResultReady, takeOverCall } from '@/lib/store/pending-results';
import { addCustomTool, useToolEditor } from '@/lib/store/tools';
import { openDialog, showTool } from '@/lib/store/ui';
import { currentConversation, useWorkbench } from '@/lib/store/workbench';
import { isAnsweredByHand } from '@/lib/tools/kinds';
import { goToEnd } from '@/components/timeline/move-selection';
import type { Command } from './commands';

/** What the loop takes from the user: a message, a result, and where its responses come from. */
export function loopCommands(conversation: Conversation): Command[] {
  const next = nextStep(conversation);
  const calls = next.kind === 'run-tools' ? next.calls : [];
  return [
    { title: t.writeMessage, run: writeMessage },
    ...(calls.length === 0 ? [{ title: t.answerByHand, run: () => notify(t.noCall) }] : []),
    ...calls.map((call, index) => ({
      title:
        t.answerCall({ name: call.name }) +
        (calls.length > 1 ? t.oneOf({ number: index + 1, total: calls.length }) : ''),
      run: () => answerByHand(call),
    })),
    ...MODEL_CHOICES.map((choice) => ({
      title: t.chooseSource({ source: modelSourceLabel(choice) }),
      run: () => chooseModelSource(choice),
    })),
  ];
}

export function toolCommands(conversation: Conversation): Command[] {
  const { tools } = branchOf(conversation).setup;
  return [
    { title: t.addTool, run: () => addCustomTool() },
    { title: t.addFromExample, run: () => openDialog('infer-schema') },
    { title: t.addByPasting, run: () => openDialog('paste-tools') },
    { title: t.addBuiltIn, run: () => openDialog('catalogue') },
    { title: t.addFromMcp, run: () => openDialog('mcp') },
    ...tools.map(({ key, definition }) => ({
      title: t.showTool({ name: labelOf(definition) }),
      run: () => showTool(key),
    })),
    ...tools
      .filter(({ definition }) => kindOf(definition) !== 'server')
      .map(({ key, definition }) => ({
        title: t.chooseResults({ name: labelOf(definition) }),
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
  notify(kind === 'send' ? t.requestDue : t.callWaiting);
}

function answerByHand(call: Call): void {
  if (useWorkbench.getState().activity) return notify(t.isRunning);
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
