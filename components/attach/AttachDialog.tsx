import { useEffect, type ReactNode } from 'react';
import { Dialog } from '@/components/ui/Dialog';
import { Field } from '@/components/ui/Field';
import { MenuItem } from '@/components/ui/Menu';
import { Note, Sentence } from '@/components/ui/Note';
import { SIMULATOR_WARNING, toolNamesIn, type AttachSettings } from '@/lib/local-api/attach';
import { configureAttach, useAttach } from '@/lib/store/attach';
import { findLocalServer, HOW_TO_CONNECT, useLocalServer } from '@/lib/store/local-server';
import { AddressLine } from './AddressLine';

export default function AttachDialog(): ReactNode {
  const server = useLocalServer();
  const settings = useAttach((state) => state.settings);
  useEffect(() => void findLocalServer(), []);
  return (
    <Dialog title="Attach your own program">
      <p className="text-sm">
        Point any SDK at Loopstep with one environment variable. Its conversations appear here as it runs,
        with no change to its code.
      </p>
      {server.status === 'connected' ? (
        settings && <Settings settings={settings} upstream={server.info.upstream} />
      ) : (
        <Note title="This needs Loopstep's local server">
          <Sentence>{HOW_TO_CONNECT}</Sentence>
        </Note>
      )}
    </Dialog>
  );
}

function Settings({ settings, upstream }: { settings: AttachSettings; upstream: string }): ReactNode {
  const choice = (mode: AttachSettings['mode'], label: string, detail: string): ReactNode => (
    <MenuItem checked={mode === settings.mode} detail={detail} onSelect={() => configureAttach({ mode })}>
      {label}
    </MenuItem>
  );
  return (
    <>
      <div role="group" aria-label="Who answers the program" className="rounded-lg border p-1">
        {choice('off', 'Off', 'No program is answered.')}
        {choice(
          'simulator',
          'Simulator',
          'No key and no cost. A request that breaks the contract gets its 400.',
        )}
        {choice('api', 'Pass through', `To ${upstream}, unchanged and with the program's own key.`)}
      </div>
      {settings.mode === 'simulator' && <Note tone="warn">{SIMULATOR_WARNING}</Note>}
      {settings.mode !== 'off' && (
        <>
          <Field
            label="Tools that simulated and injected replies may call"
            hint={
              <Sentence>
                Names, with commas between. `*` is every tool that the program defines. `bash` and the other
                Anthropic-schema tools are called only when named.
              </Sentence>
            }
          >
            <input
              className="field font-mono"
              spellCheck={false}
              defaultValue={settings.allowedTools.join(', ')}
              onChange={({ target }) => configureAttach({ allowedTools: toolNamesIn(target.value) })}
            />
          </Field>
          <Note title="Run your program with">
            <AddressLine />
            {settings.mode === 'simulator' && (
              <p className="text-muted">If its SDK insists on a key, any text will do.</p>
            )}
          </Note>
        </>
      )}
    </>
  );
}
