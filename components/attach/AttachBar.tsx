import { Cable } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { Checkbox } from '@/components/ui/Field';
import { formatDuration, plural } from '@/components/ui/format';
import { LongList } from '@/components/ui/LongList';
import { MenuItem } from '@/components/ui/Menu';
import { Popover } from '@/components/ui/Popover';
import { Sentence } from '@/components/ui/Note';
import type { Received } from '@/lib/attach/keeper';
import type { AttachSettings } from '@/lib/local-api/attach';
import { configureAttach, receive, useAttach } from '@/lib/store/attach';
import { useCaptures } from '@/lib/store/attach/captures';
import { openSaved } from '@/lib/store/library';
import { HOW_TO_CONNECT } from '@/lib/store/local-server';
import { notifyError } from '@/lib/store/notices';
import { openDialog } from '@/lib/store/ui';
import { useWorkbench } from '@/lib/store/workbench';
import { Activity } from './Activity';
import { AddressLine } from './AddressLine';
import { HeldRequest } from './HeldRequest';
import { Verdicts } from './Verdicts';

export default function AttachBar({ settings }: { settings: AttachSettings }): ReactNode {
  const { connection, held } = useAttach();
  return (
    <section
      aria-label="Attached program"
      className="max-h-[55dvh] shrink-0 divide-y overflow-y-auto border-b text-sm *:px-3 *:py-1.5"
    >
      <div className="flex flex-wrap items-center gap-x-4 gap-y-1.5 bg-canvas">
        <Button small icon={Cable} onClick={() => openDialog('attach')}>
          {settings.mode === 'api' ? 'Attached: passing through' : 'Attached: simulator, not Claude'}
        </Button>
        <div className="max-md:hidden">
          <AddressLine />
        </div>
        <div className="flex flex-wrap items-center gap-x-4 gap-y-1.5 lg:ms-auto">
          {connection === 'lost' && (
            <p role="alert" className="text-danger">
              <Sentence>{`The local server is gone. ${HOW_TO_CONNECT}`}</Sentence>
            </p>
          )}
          {connection === 'elsewhere' && <p>Another tab took over the requests.</p>}
          {connection === 'listening' ? (
            <>
              <Checkbox checked={settings.hold} onChange={(hold) => configureAttach({ hold })}>
                Hold requests
              </Checkbox>
              <CapturedMenu />
            </>
          ) : (
            <Button small onClick={() => configureAttach()}>
              Receive here
            </Button>
          )}
        </div>
      </div>
      {connection === 'listening' && <Activity />}
      <NotSaved />
      <LongList items={held}>{(arrival) => <HeldRequest key={arrival.id} arrival={arrival} />}</LongList>
      <Verdicts />
    </section>
  );
}

function NotSaved(): ReactNode {
  const { lost, isBlocked, connection } = useAttach();
  const withheld = useCaptures((state) => state.withheld);
  return (
    <>
      {isBlocked && connection === 'listening' && (
        <div className="flex items-center justify-between gap-2">
          <p role="alert" className="text-danger">
            The program's requests could not be saved in this browser. The server keeps them until they are.
          </p>
          <Button small onClick={() => void receive()}>
            Try again
          </Button>
        </div>
      )}
      {lost > 0 && (
        <p role="alert" className="text-danger">
          The server ran out of room before a page could save its oldest requests. It lost{' '}
          {plural(lost, 'request')}.
        </p>
      )}
      {withheld > 0 && (
        <p className="text-muted">
          Not saved: {plural(withheld, 'request')} that continued a conversation that you deleted.
        </p>
      )}
    </>
  );
}

function CapturedMenu(): ReactNode {
  const { conversations, follow } = useCaptures();
  const openId = useWorkbench((state) => state.conversation.id);
  if (conversations.length === 0) return null;
  return (
    <Popover small label={plural(conversations.length, 'conversation')} align="end" panelClassName="w-96">
      <div className="mb-1 border-b px-2 pb-1">
        <Checkbox checked={follow} onChange={(checked) => useCaptures.setState({ follow: checked })}>
          Open each new one as it begins
        </Checkbox>
      </div>
      <LongList items={conversations}>
        {(conversation) => (
          <MenuItem
            key={conversation.id}
            checked={conversation.id === openId}
            detail={summaryOf(conversation)}
            onSelect={() => void openSaved(conversation.id).catch(notifyError)}
          >
            {conversation.title}
          </MenuItem>
        )}
      </LongList>
    </Popover>
  );
}

function summaryOf({ tree: { exchanges }, createdAt, toolTime }: Received): string {
  const failed = exchanges.filter(({ failure }) => failure).length;
  const time = new Date(exchanges[0]?.startedAt ?? createdAt).toLocaleTimeString();
  return `${time} · ${toolTime > 0 ? `${formatDuration(toolTime)} in tools · ` : ''}${plural(exchanges.length, 'request')}${failed > 0 ? `, ${failed} failed` : ''}`;
}
