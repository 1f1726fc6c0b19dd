import { useEffect, type ReactNode } from 'react';
import { Field } from '@/components/ui/Field';
import { MenuItem } from '@/components/ui/Menu';
import { Sentence } from '@/components/ui/Note';
import { OFFICIAL_API } from '@/lib/local-api/server';
import t from '@/lib/messages/en/menus';
import { groupBy } from '@/lib/util/group';
import { describeScenario, scenarioGroupLabel, scenarioLabel, SCENARIOS } from '@/lib/simulator/scenarios';
import { findLocalServer, HOW_TO_CONNECT, useLocalServer, type LocalServer } from '@/lib/store/local-server';
import { MODEL_CHOICES, modelSourceLabel, useModel } from '@/lib/store/model';
import { usePreferences } from '@/lib/store/preferences';
import { updateConversation, useWorkbench } from '@/lib/store/workbench';
import type { Scenario } from '@/lib/conversation/simulation';

export default function ModelPanel(): ReactNode {
  const chosen = useModel((state) => state.choice);
  const requestLimit = usePreferences((state) => state.requestLimit);
  return (
    <>
      {MODEL_CHOICES.map((choice) => (
        <MenuItem
          key={choice}
          checked={choice === chosen}
          detail={t[`source:${choice}`]}
          keepOpen={choice === 'api'}
          onSelect={() => useModel.setState({ choice })}
        >
          {modelSourceLabel(choice)}
        </MenuItem>
      ))}
      <div className="mt-1 space-y-3 border-t p-2">
        {chosen === 'api' && <KeyField />}
        {chosen === 'api' && <WorkspaceField />}
        {chosen === 'simulator' && <ScenarioField />}
        <Field label={t.requestLimit}>
          <input
            type="number"
            min={1}
            className="field"
            defaultValue={requestLimit}
            onChange={({ target }) =>
              target.valueAsNumber >= 1 &&
              usePreferences.setState({ requestLimit: Math.floor(target.valueAsNumber) })
            }
          />
        </Field>
      </div>
    </>
  );
}

function routeOf(server: LocalServer): string {
  if (server.status === 'unknown') return '';
  if (server.status === 'locked') return t.serverLocked({ how: HOW_TO_CONNECT });
  if (server.status === 'absent') return t.goesStraight({ api: OFFICIAL_API });
  const key = server.info.hasKey ? t.serverAddsKey : '';
  return t.serverRelays({ upstream: server.info.upstream, key });
}

function KeyField(): ReactNode {
  const apiKey = useModel((state) => state.apiKey);
  const server = useLocalServer();
  useEffect(() => void findLocalServer(), []);
  return (
    <Field label={t.apiKey} hint={<Sentence>{t.keyHint({ route: routeOf(server) })}</Sentence>}>
      <input
        type="password"
        autoComplete="off"
        className="field font-mono"
        value={apiKey}
        onChange={({ target }) => useModel.setState({ apiKey: target.value })}
      />
    </Field>
  );
}

function WorkspaceField(): ReactNode {
  const workspaceId = useModel((state) => state.workspaceId);
  return (
    <Field label={t.workspace} hint={t.workspaceHint}>
      <input
        autoComplete="off"
        spellCheck={false}
        placeholder="wrkspc_…"
        className="field font-mono"
        value={workspaceId}
        onChange={({ target }) => useModel.setState({ workspaceId: target.value })}
      />
    </Field>
  );
}

function ScenarioField(): ReactNode {
  const next = useWorkbench((state) => state.conversation.simulation?.next);
  const choose = (value: string): void =>
    updateConversation((conversation) => ({
      ...conversation,
      simulation: { ...conversation.simulation, next: (value || undefined) as Scenario | undefined },
    }));
  return (
    <Field label={t.nextResponse} hint={next && <Sentence>{describeScenario(next)}</Sentence>}>
      <select className="field" value={next ?? ''} onChange={({ target }) => choose(target.value)}>
        <option value="">{t.anyResponse}</option>
        {[...groupBy(Object.keys(SCENARIOS) as Scenario[], (scenario) => SCENARIOS[scenario]).entries()].map(
          ([group, scenarios]) => (
            <optgroup key={group} label={scenarioGroupLabel(group)}>
              {scenarios.map((scenario) => (
                <option key={scenario} value={scenario}>
                  {scenarioLabel(scenario)}
                </option>
              ))}
            </optgroup>
          ),
        )}
      </select>
    </Field>
  );
}
