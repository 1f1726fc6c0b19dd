import { useEffect, type ReactNode } from 'react';
import { Field } from '@/components/ui/Field';
import { MenuItem } from '@/components/ui/Menu';
import { Sentence } from '@/components/ui/Note';
import { OFFICIAL_API } from '@/lib/local-api/server';
import { SCENARIOS } from '@/lib/simulator/scenarios';
import { findLocalServer, HOW_TO_CONNECT, useLocalServer, type LocalServer } from '@/lib/store/local-server';
import { modelSourceLabel, useModel, type ModelChoice } from '@/lib/store/model';
import { usePreferences } from '@/lib/store/preferences';
import { updateConversation, useWorkbench } from '@/lib/store/workbench';
import type { Scenario } from '@/lib/conversation/simulation';

const DETAILS: Record<ModelChoice, string> = {
  simulator: 'Offline and free. It follows the contract, and tells nothing about what Claude would do.',
  api: 'Real requests, billed to your key.',
  you: "Write the assistant's next turn yourself.",
  replay: 'Answers a request with the response that this conversation recorded for it.',
};

const SCENARIO_GROUPS = new Set(Object.values(SCENARIOS).map(({ group }) => group));

export default function ModelPanel(): ReactNode {
  const chosen = useModel((state) => state.choice);
  const requestLimit = usePreferences((state) => state.requestLimit);
  return (
    <>
      {(Object.keys(DETAILS) as ModelChoice[]).map((choice) => (
        <MenuItem
          key={choice}
          checked={choice === chosen}
          detail={DETAILS[choice]}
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
        <Field label="Run pauses after this many requests">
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
  if (server.status === 'locked') return `This tab cannot use the local server. ${HOW_TO_CONNECT}`;
  if (server.status === 'absent') return `Requests go from this page straight to ${OFFICIAL_API}.`;
  const key = server.info.hasKey ? ' Without a key here, it adds the one that it was started with.' : '';
  return `The local server relays requests to ${server.info.upstream}.${key}`;
}

function KeyField(): ReactNode {
  const apiKey = useModel((state) => state.apiKey);
  const server = useLocalServer();
  useEffect(() => void findLocalServer(), []);
  return (
    <Field
      label="API key"
      hint={<Sentence>{`Kept in this tab's memory and never stored. ${routeOf(server)}`}</Sentence>}
    >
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
    <Field label="Workspace ID" hint="Needed only for a key that is not tied to one workspace.">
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
    <Field label="Next response" hint={next && <Sentence>{SCENARIOS[next].description}</Sentence>}>
      <select className="field" value={next ?? ''} onChange={({ target }) => choose(target.value)}>
        <option value="">Whatever the prompt calls for</option>
        {[...SCENARIO_GROUPS].map((name) => (
          <optgroup key={name} label={name}>
            {Object.entries(SCENARIOS).map(
              ([scenario, { group, label }]) =>
                group === name && (
                  <option key={scenario} value={scenario}>
                    {label}
                  </option>
                ),
            )}
          </optgroup>
        ))}
      </select>
    </Field>
  );
}
