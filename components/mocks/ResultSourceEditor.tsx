import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { ExecutorSettings } from '@/components/remote/ExecutorSettings';
import { Button } from '@/components/ui/Button';
import { Checkbox } from '@/components/ui/Field';
import { LongList } from '@/components/ui/LongList';
import { Empty, Note } from '@/components/ui/Note';
import { newId } from '@/lib/conversation/id';
import type { MockRule, ResultSourceConfig } from '@/lib/conversation/result-source';
import type { ToolEntry } from '@/lib/conversation/setup';
import t from '@/lib/messages/en/setup';
import { kindOf } from '@/lib/protocol/tools';
import { setResultSource } from '@/lib/store/mocks';
import { useBranchId } from '@/lib/store/tools';
import {
  executorOf,
  RESULT_SOURCES,
  resultSourceLabel,
  resultSourceKindOf,
  serverLabelOf,
} from '@/lib/tools/kinds';
import { FAULTS, withFault } from '@/lib/tools/mocks/faults';
import { rulesOf, withRules } from '@/lib/tools/mocks/rules';
import { Choice } from './Choice';
import { parametersOf } from './Conditions';
import { MakeMocksButton } from './MakeMocksButton';
import { answersEverything, RuleCard } from './RuleCard';
import { BLANK_REPLY } from './starters';
import { TryMock } from './TryMock';

type Kind = ResultSourceConfig['kind'];

function switchedTo(kind: Kind, tool: ToolEntry): ResultSourceConfig {
  const { source } = tool;
  if (kind === 'rules') return withRules(tool, source?.rules ?? [{ id: newId(), replies: [BLANK_REPLY] }]);
  if (kind !== 'mcp') return { ...source, kind };
  return source?.mcp ? { ...source, kind, mcp: source.mcp } : { ...source, kind: 'manual' };
}

/** The "Result source" tab of a tool. */
export function ResultSourceEditor({ tool }: { tool: ToolEntry }): ReactNode {
  const branchId = useBranchId();
  if (kindOf(tool.definition) === 'server') {
    return <Empty>{t.runsOnServer}</Empty>;
  }
  const kind = RESULT_SOURCES[resultSourceKindOf(tool)].setting;
  const executor = executorOf(tool);
  const kinds = {
    manual: t.askMe,
    rules: t.mock,
    executor: executor && t.runIt({ source: resultSourceLabel(executor) }),
    mcp: tool.source?.mcp && serverLabelOf(tool.source.mcp),
  };
  return (
    <div key={`${branchId} ${tool.key}`} className="space-y-3 p-3 pb-14">
      <Choice<Kind>
        label={t.answeredBy}
        value={kind}
        options={kinds}
        onChange={(next) => setResultSource(tool, switchedTo(next, tool))}
      />
      {kind === 'manual' && <Note>{t.askMeHint}</Note>}
      <ExecutorSettings tool={tool} />
      <div role="group" aria-label={t.faults} className="space-y-1">
        <p className="text-xs font-medium text-muted">{t.faultsHint}</p>
        <div className="flex flex-wrap gap-1">
          {Object.entries(FAULTS).map(([name, replies]) => (
            <Button key={name} small once onClick={() => setResultSource(tool, withFault(tool, replies))}>
              {t[`fault:${name as keyof typeof FAULTS}`]}
            </Button>
          ))}
        </div>
      </div>
      {kind === 'rules' && <Rules tool={tool} />}
      {kind === 'rules' && <TryMock tool={tool} />}
      <MakeMocksButton />
    </div>
  );
}

function Rules({ tool }: { tool: ToolEntry }): ReactNode {
  const rules = rulesOf(tool);
  const catchAll = rules.findIndex(answersEverything);
  const source = tool.source?.kind === 'rules' ? tool.source : undefined;

  // After a rule that answers everything a new one would never be reached, so it goes before, with a condition.
  const add = (): void => {
    const rule: MockRule = { id: newId(), replies: [BLANK_REPLY] };
    const when = [{ path: parametersOf(tool.definition)[0] ?? '', test: 'is', value: '' } as const];
    setResultSource(
      tool,
      withRules(
        tool,
        catchAll < 0
          ? [...rules, rule]
          : [...rules.slice(0, catchAll), { ...rule, when }, ...rules.slice(catchAll)],
      ),
    );
  };

  return (
    <div className="space-y-2">
      <LongList items={rules} limit={10}>
        {(rule) => <RuleCard key={rule.id} tool={tool} rules={rules} rule={rule} />}
      </LongList>
      <div className="flex items-center gap-2">
        <Button small icon={Plus} onClick={add}>
          {t.addRule}
        </Button>
        <p className="text-xs text-muted">
          {t.firstMatch}
          {catchAll < 0 && !source?.otherwise && t.otherwiseAsked}
        </p>
      </div>
      {source && executorOf(tool) === 'sandbox' && (
        <Checkbox
          checked={source.otherwise !== undefined}
          onChange={(on) => setResultSource(tool, { ...source, otherwise: on ? 'sandbox' : undefined })}
        >
          {t.otherwiseSandbox}
        </Checkbox>
      )}
    </div>
  );
}
