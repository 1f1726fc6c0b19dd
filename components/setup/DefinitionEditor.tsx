import { useMemo, type ReactNode } from 'react';
import type { ToolEntry } from '@/lib/conversation/setup';
import t from '@/lib/messages/en/setup';
import type { Json } from '@/lib/protocol/json';
import { isCustomTool } from '@/lib/protocol/tools';
import { useToolFindings } from '@/lib/store/findings';
import { useTokenCost } from '@/lib/store/token-counts';
import { editDefinition, updateTool } from '@/lib/store/tools';
import { objectFault, shownText } from '@/lib/authoring/text';
import { CheckedEditor } from './CheckedEditor';
import { definitionSchema } from './definition-schema';
import { DraftNote } from './DraftNote';

export function DefinitionEditor({ id, tool }: { id: string; tool: ToolEntry }): ReactNode {
  const { definition, draft } = tool;
  const findings = useToolFindings(tool.key);
  const { text, fault } = useMemo(() => shownText(definition, draft, objectFault), [definition, draft]);
  return (
    <>
      <CheckedEditor
        id={id}
        label={t.toolDefinition}
        className="min-h-28"
        schema={definitionSchema()}
        value={text}
        onChange={(typed) => editDefinition(tool, typed)}
        findings={findings}
        depth={2}
        faultNote={
          fault && (
            <DraftNote
              what="definition"
              fault={fault}
              onDiscard={() => updateTool(tool.key, { draft: undefined })}
            />
          )
        }
      />
      <TokenCost definition={definition} />
    </>
  );
}

function TokenCost({ definition }: { definition: Json }): ReactNode {
  const { tokens, counted, failure } = useTokenCost(definition);
  return (
    <p className="px-3 pb-3 text-xs wrap-anywhere text-muted">
      {counted ? t.tokensCounted({ count: tokens }) : t.tokensEstimated({ count: tokens })}
      {!counted && !isCustomTool(definition) && t.apiAddsDescription}
      {failure && t.noCount({ failure })}
    </p>
  );
}
