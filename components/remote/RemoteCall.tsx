import type { ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { Sentence } from '@/components/ui/Note';
import type { ToolBinding } from '@/lib/conversation/result-source';
import type { ToolEntry } from '@/lib/conversation/setup';
import type { Call } from '@/lib/protocol/pairing';
import { confirmResult } from '@/lib/store/pending-results';
import { stepWithReadyResults } from '@/lib/store/controls';
import { approvalKey, denyCall, setApproval, useRemote } from '@/lib/store/remote';
import { openDialog } from '@/lib/store/ui';
import { useWorkbench } from '@/lib/store/workbench';

/** Under a waiting call to Chromium or a tool server: the approval that it needs, or what stands in its way. */
export default function RemoteCall({ call, tool }: { call: Call; tool: ToolEntry }): ReactNode {
  const obstacle = useRemote((state) => state.obstacles.get(call.id));
  const binding = tool.source?.kind === 'mcp' ? tool.source.mcp : undefined;
  const isApproved = useRemote(({ approvals }) => !binding || approvals.includes(approvalKey(binding)));
  const isBusy = useWorkbench((state) => state.activity !== undefined);
  if (isBusy || (isApproved && !obstacle)) return null;
  return (
    // The focus comes here and not to a button, so that a stray key approves nothing.
    <div
      data-awaits-user
      tabIndex={-1}
      className="w-full space-y-2 pt-1 pb-1 text-sm wrap-anywhere outline-none"
    >
      {obstacle && (
        <p role="alert" className="text-warn">
          <Sentence>{obstacle}</Sentence>{' '}
          {binding && (
            <button type="button" className="link" onClick={() => openDialog('mcp')}>
              {binding.isModule ? 'Set up a module' : 'Set up MCP servers'}
            </button>
          )}
        </p>
      )}
      {binding && !isApproved ? (
        <Approval call={call} binding={binding} />
      ) : (
        <Button onClick={() => void stepWithReadyResults()}>Try again</Button>
      )}
    </div>
  );
}

function Approval({ call, binding }: { call: Call; binding: ToolBinding }): ReactNode {
  const allow = (key: string): void => {
    setApproval(key, true);
    void stepWithReadyResults();
  };
  const deny = (): void => {
    denyCall(call);
    void confirmResult(call);
  };
  return (
    <div role="group" aria-label={`Approve ${binding.tool}`} className="space-y-2">
      <p>
        Send this call to <code className="font-semibold">{binding.tool}</code>{' '}
        {binding.isModule ? 'in' : 'on the MCP server'}{' '}
        <code className="font-semibold">{binding.server}</code>? Back does not undo what it does.
      </p>
      {/* By a double click's second click, the next call's buttons may have moved under the pointer. */}
      <div
        className="flex flex-wrap gap-2"
        onClickCapture={(event) => event.detail > 1 && event.stopPropagation()}
      >
        <Button
          variant="primary"
          onClick={() => allow(approvalKey(binding, { id: call.id, input: call.block.input ?? {} }))}
        >
          Allow once
        </Button>
        <Button
          title="In this conversation, until the page is reloaded"
          onClick={() => allow(approvalKey(binding))}
        >
          Allow this tool
        </Button>
        <Button onClick={deny}>Deny</Button>
      </div>
    </div>
  );
}
