import { AppWindow, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Button, IconButton } from '@/components/ui/Button';
import { Checkbox } from '@/components/ui/Field';
import { onEnter } from '@/components/ui/keys';
import { Note, Sentence } from '@/components/ui/Note';
import type { ToolBinding } from '@/lib/conversation/result-source';
import type { ToolEntry } from '@/lib/conversation/setup';
import t from '@/lib/messages/en/mocks';
import { toolsetNameOf } from '@/lib/protocol/tools';
import { askLocal } from '@/lib/store/ask-local';
import { notify, notifyError } from '@/lib/store/notices';
import { approvalKey, setApproval, useRemote } from '@/lib/store/remote';
import { useUi } from '@/lib/store/ui';
import { currentConversation, useWorkbench } from '@/lib/store/workbench';
import { resultSourceKindOf } from '@/lib/tools/kinds';
import {
  BROWSER_PATH,
  OPEN_PAGE_PATH,
  ORIGINS_PATH,
  PRACTICE_ORIGIN,
  type OriginLists,
} from '@/lib/local-api/remote-tools';
import { useLocalRoute } from './use-local-route';

/** What there is to know and to set about a tool that runs for real. */
export function ExecutorSettings({ tool }: { tool: ToolEntry }): ReactNode {
  if (tool.source?.kind === 'mcp') return <ToolServerSettings binding={tool.source.mcp} />;
  if (resultSourceKindOf(tool) === 'chromium')
    return <BrowserSettings isDesktop={toolsetNameOf(tool.definition) !== 'browser'} />;
  if (resultSourceKindOf(tool) !== 'sandbox') return null;
  return (
    <Note>
      {t.sandboxNote}{' '}
      <button type="button" className="link" onClick={() => useUi.setState({ setupTab: 'files' })}>
        {t.showFiles}
      </button>
    </Note>
  );
}

function ToolServerSettings({ binding }: { binding: ToolBinding }): ReactNode {
  const key = approvalKey(binding);
  const isApproved = useRemote(({ approvals }) => approvals.includes(key));
  return (
    <>
      <Note>
        Calls go to <code>{binding.tool}</code> {binding.isModule ? 'in' : 'on'} <code>{binding.server}</code>
        , whatever you name the tool here. What it does is not undone by Back.
      </Note>
      <Checkbox checked={isApproved} onChange={(checked) => setApproval(key, checked)}>
        Send calls without asking, until the page is reloaded
      </Checkbox>
    </>
  );
}

function BrowserSettings({ isDesktop }: { isDesktop: boolean }): ReactNode {
  const isBusy = useWorkbench((state) => state.activity !== undefined);
  const { data: origins, error, ask } = useLocalRoute<OriginLists>(ORIGINS_PATH, isBusy);
  const [origin, setOrigin] = useState('');
  const allow = async (): Promise<void> => {
    if (origin.trim() && (await ask('POST', { origin }))) setOrigin('');
  };
  const open = async (url: string): Promise<void> => {
    try {
      await askLocal('POST', OPEN_PAGE_PATH, { conversation: currentConversation().id, url });
      notify(`This conversation's Chromium now shows ${url}.`, { topic: 'chromium' });
      setOrigin((typed) => (typed === url ? '' : typed));
    } catch (failure) {
      notifyError(failure);
    }
    await ask('GET');
  };
  const openButton = (url: string): ReactNode => (
    <IconButton
      label={`Open ${url} in Chromium`}
      icon={AppWindow}
      disabled={isBusy}
      onClick={() => void open(url)}
    />
  );
  const close = async (): Promise<void> => {
    await askLocal('DELETE', BROWSER_PATH);
    notify('Chromium is closed. A call that relied on its pages will be told so.');
  };
  return (
    <>
      <Note>
        {isDesktop &&
          'The "desktop" is the page area of a browser window, with no address bar and no other program, so open the site for it below. '}
        The local server drives a real Chromium with a fresh profile. A live page does not rewind with Back.
      </Note>
      <div role="group" aria-label="Allowed origins" className="space-y-1 text-sm">
        <p className="text-xs font-medium text-muted">Allowed origins, until the server stops</p>
        <p className="flex h-6 items-center justify-between gap-2">
          <code>{PRACTICE_ORIGIN}</code> <span className="ms-auto text-xs text-muted">the practice site</span>
          {origins && openButton(PRACTICE_ORIGIN)}
        </p>
        {origins?.allowed.map((allowed) => (
          <p key={allowed} className="flex items-center justify-between gap-2">
            <code className="me-auto wrap-anywhere">{allowed}</code>
            {openButton(allowed)}
            <IconButton
              label={`Stop allowing ${allowed}`}
              icon={X}
              onClick={() => void ask('DELETE', { origin: allowed })}
            />
          </p>
        ))}
        {origins && (
          <div className="flex gap-1.5">
            <input
              aria-label="Origin to allow"
              placeholder="https://example.com"
              spellCheck={false}
              className="field"
              value={origin}
              onChange={(event) => setOrigin(event.target.value)}
              onKeyDown={onEnter(() => void allow())}
            />
            <Button disabled={!origin.trim()} onClick={() => void allow()}>
              Allow
            </Button>
            <Button
              title="Allow its origin, and show this address in Chromium"
              disabled={!origin.trim() || isBusy}
              onClick={() => void open(origin)}
            >
              Open
            </Button>
          </div>
        )}
        {error && (
          <p role="alert" className="wrap-anywhere text-warn">
            <Sentence>{error}</Sentence>
          </p>
        )}
      </div>
      {origins && origins.refused.length > 0 && (
        <div role="group" aria-label="Refused origins" className="space-y-1 text-sm">
          <p className="text-xs font-medium text-muted">Asked for, and refused</p>
          {origins.refused.map((refused) => (
            <p key={refused} className="flex items-center justify-between gap-2">
              <code className="wrap-anywhere">{refused}</code>
              <Button
                small
                aria-label={`Allow ${refused}`}
                onClick={() => void ask('POST', { origin: refused })}
              >
                Allow
              </Button>
            </p>
          ))}
        </div>
      )}
      {origins && (
        <Button small onClick={() => void close().catch(notifyError)}>
          Close Chromium
        </Button>
      )}
    </>
  );
}
