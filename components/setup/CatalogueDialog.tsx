import clsx from 'clsx';
import { useState, type ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { Dialog } from '@/components/ui/Dialog';
import { TOOL_KINDS, toolKindLabel, whoRuns } from '@/components/ui/tool-kinds';
import t from '@/lib/messages/en/setup';
import {
  BUILT_IN_TOOLS,
  FAMILY_KINDS,
  labelOf,
  type BuiltInType,
  type ToolFamily,
} from '@/lib/protocol/tools';
import { addBuiltInTool } from '@/lib/store/tools';
import { closeDialog } from '@/lib/store/ui';
import { useSetup } from '@/lib/store/workbench';
import { builtInDefinition, describeFamily, versionsOf } from '@/lib/authoring/catalogue';
import { ValueSelect } from './inputs';

const FAMILIES = [...new Set(Object.values(BUILT_IN_TOOLS).map(({ family }) => family))];

export default function CatalogueDialog(): ReactNode {
  return (
    <Dialog title={t.builtInTitle} wide>
      <div className="grid gap-x-8 gap-y-4 lg:grid-cols-2">
        {(['server', 'anthropic-schema'] as const).map((kind) => (
          <div key={kind} className={clsx('min-w-0', TOOL_KINDS[kind].colour)}>
            <h3 className="text-xs font-medium text-muted">
              {toolKindLabel(kind)} · {whoRuns(kind)}
            </h3>
            <ul className="divide-y">
              {FAMILIES.filter((family) => FAMILY_KINDS[family] === kind).map((family) => (
                <Entry key={family} family={family} />
              ))}
            </ul>
          </div>
        ))}
      </div>
    </Dialog>
  );
}

function Entry({ family }: { family: ToolFamily }): ReactNode {
  const versions = versionsOf(family);
  const [type, setType] = useState(versions[0] as BuiltInType);
  const { beta } = BUILT_IN_TOOLS[type];
  const name = labelOf(builtInDefinition(type));
  const isThere =
    useSetup().tools.some((tool) => labelOf(tool.definition) === name) && family !== 'mcp_toolset';
  const add = (): void => {
    addBuiltInTool(type);
    closeDialog();
  };
  return (
    <li className="space-y-1 py-2.5">
      <div className="flex items-center gap-2">
        <code className="flex-1 text-sm font-semibold text-(--kind)">{family}</code>
        <ValueSelect
          aria-label={t.versionOf({ family })}
          className="w-36 font-mono text-xs"
          choices={versions.map((version) => [
            version.replace(new RegExp(`^${family}_(tool_)?`), ''),
            version,
          ])}
          value={type}
          onChange={(chosen) => setType(chosen as BuiltInType)}
        />
        <Button
          className="w-16"
          aria-label={`${isThere ? t.added : t.add} ${family}`}
          disabled={isThere}
          onClick={add}
        >
          {isThere ? t.added : t.add}
        </Button>
      </div>
      <p className="text-sm text-muted">
        {describeFamily(family)}
        {beta && (
          <>
            {' '}
            Beta: <code className="text-xs whitespace-nowrap">{beta}</code>
          </>
        )}
      </p>
    </li>
  );
}
