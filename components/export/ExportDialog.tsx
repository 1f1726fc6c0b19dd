import { Download, Share2 } from 'lucide-react';
import { useMemo, useState, useTransition, type ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { CopyButton } from '@/components/ui/CopyButton';
import { Dialog } from '@/components/ui/Dialog';
import { download } from '@/components/ui/download';
import { LongText } from '@/components/ui/LongText';
import { Note, Sentence } from '@/components/ui/Note';
import { Tabs } from '@/components/ui/Tabs';
import type { Conversation } from '@/lib/conversation/conversation';
import { withoutDeletedBranches } from '@/lib/conversation/deleted-branches';
import { onlyCurrentRun } from '@/lib/conversation/only-run';
import { storiesIn } from '@/lib/conversation/story';
import { EXPORTERS, type ExporterName } from '@/lib/formats/export/list';
import { isLongerThan } from '@/lib/protocol/json-parts';
import { exportInWorker } from '@/lib/store/export';
import { notifyError } from '@/lib/store/notices';
import { openShare } from '@/lib/store/share-choices';
import { currentConversation } from '@/lib/store/workbench';
import { textBlob } from '@/lib/util/blob';

/** Writing out more than this is felt, so it waits for Copy or Download, and is then done in a worker. */
const MOST_CHARACTERS_PREVIEWED = 600_000;

export default function ExportDialog(): ReactNode {
  // A run may go on behind the dialog. What is shown is what is copied.
  const [conversation] = useState(() => withoutDeletedBranches(currentConversation()));
  const [tab, setTab] = useState<string>('loopstep');
  const files = Object.entries(EXPORTERS).map(([id, exporter]) => ({
    id,
    label: exporter.label,
    content: <Preview conversation={conversation} target={id as ExporterName} />,
  }));
  return (
    <Dialog title="Export" wide>
      <Tabs
        label="Export as"
        className="-m-4 h-[70dvh] flex-auto!"
        value={tab}
        onChange={setTab}
        actions={
          <Button small icon={Share2} onClick={openShare}>
            Share with someone…
          </Button>
        }
        tabs={files}
      />
    </Dialog>
  );
}

function Preview({ conversation, target }: { conversation: Conversation; target: ExporterName }): ReactNode {
  const exporter = EXPORTERS[target];
  const text = useMemo(
    () => (isLongerThan(conversation, MOST_CHARACTERS_PREVIEWED) ? undefined : exporter.write(conversation)),
    [conversation, exporter],
  );
  const [isSaving, startSaving] = useTransition();
  const branches = target === 'loopstep' ? storiesIn(conversation).length : 1;
  const write = (): Promise<Blob> =>
    text === undefined ? exportInWorker(conversation, target) : textBlob([text]);
  // The title may quote a prompt that has since been edited.
  const title = (): string =>
    (branches > 1 ? `${conversation.title} (all branches)` : onlyCurrentRun(conversation).title) ||
    'conversation';
  const save = (): Promise<void> =>
    write().then((file) => download(exporter.fileName(title()), file), notifyError);
  return (
    <div className="flex min-h-0 flex-1 flex-col gap-3 p-4">
      <div className="flex flex-wrap items-start gap-2">
        <p className="flex-1 basis-64 text-sm text-muted">
          <Sentence>{exporter.about}</Sentence>
        </p>
        <div className="flex flex-wrap gap-2">
          <CopyButton
            small={false}
            text={() => text ?? write().then((file) => new Blob([file], { type: 'text/plain' }))}
          >
            {branches > 1 ? 'Copy all branches' : undefined}
          </CopyButton>
          <Button
            variant={branches > 1 ? undefined : 'primary'}
            icon={Download}
            disabled={isSaving}
            onClick={() => startSaving(save)}
          >
            {branches > 1 ? `Back up all ${branches} branches` : 'Download'}
          </Button>
          {branches > 1 && (
            <Button variant="primary" icon={Share2} onClick={openShare}>
              Share the current run…
            </Button>
          )}
        </div>
      </div>
      {branches > 1 && (
        <Note tone="warn">
          A backup is not for sending: its older branches still hold whatever you edited out.
        </Note>
      )}
      <pre
        role="region"
        aria-label="Preview"
        tabIndex={0}
        dir="ltr"
        className="min-h-0 flex-1 overflow-y-auto rounded-lg bg-canvas p-3 font-mono text-sm wrap-anywhere whitespace-pre-wrap"
      >
        <LongText
          text={text ?? 'This conversation is too long to preview. Copy and Download give all of it.'}
          limit={20_000}
        />
      </pre>
    </div>
  );
}
