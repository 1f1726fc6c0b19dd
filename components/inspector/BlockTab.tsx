import type { ReactNode } from 'react';
import { toolLabelOf } from '@/components/blocks/tool-label';
import { CopyButton } from '@/components/ui/CopyButton';
import { JsonView } from '@/components/ui/JsonView';
import { Empty } from '@/components/ui/Note';
import { toolKindLabel, whoRuns } from '@/components/ui/tool-kinds';
import { toolFor } from '@/lib/conversation/setup';
import { rowAt } from '@/lib/conversation/tree';
import t from '@/lib/messages/en/inspector';
import { asList, asObject, stringifyJson } from '@/lib/protocol/json';
import { estimateTokens } from '@/lib/protocol/usage';
import { pathOf } from '@/lib/store/location';
import { showTool } from '@/lib/store/ui';
import { useHistory, useSetup, useWorkbench } from '@/lib/store/workbench';
import { Facts } from './Facts';

/** The selected block, or message, exactly as it is stored. */
export function BlockTab(): ReactNode {
  const selection = useWorkbench((state) => state.selection);
  const tree = useWorkbench((state) => state.conversation.tree);
  const { pairing, path } = useHistory();
  const setup = useSetup();
  const entry = pairing.entries[selection?.message ?? -1];
  if (!selection || !entry) return <Empty>{t.selectBlock}</Empty>;

  const block = asList(asObject(entry.message).content)[selection.block ?? -1];
  const value = block ?? entry.message;
  const isHere = ({ index }: { index: number }): boolean => index === selection.block;
  const call = entry.calls.find(isHere) ?? entry.results.find(isHere)?.call;
  const tool = call && toolFor(setup, call.block);
  const label = call && toolLabelOf(setup, call.block);
  const { extra } = rowAt(tree.nodes, rowAt(path, entry.index));
  return (
    <div key={pathOf(selection)} className="space-y-3 p-3">
      <div className="flex items-center justify-between gap-2">
        <code className="text-sm font-semibold">
          {pathOf(block === undefined ? { message: entry.index } : selection)}
        </code>
        <CopyButton text={() => stringifyJson(value, 2)} />
      </div>
      <Facts
        facts={{
          [t.role]: entry.role,
          [t.tool]:
            label &&
            (tool ? (
              <button type="button" className="link font-mono" onClick={() => showTool(tool.key)}>
                {label.name}
              </button>
            ) : (
              t.notDefined({ name: label.name })
            )),
          [t.kind]: label && `${toolKindLabel(label.kind)}: ${whoRuns(label.kind)}`,
          [t.size]: t.aboutTokens({ count: estimateTokens(value) }),
        }}
      />
      <JsonView value={value} />
      {extra && (
        <div className="space-y-1 border-t pt-3">
          <p className="text-xs font-medium text-muted">{t.recordedBeside}</p>
          <JsonView value={extra} />
        </div>
      )}
    </div>
  );
}
