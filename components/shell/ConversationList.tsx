import { Copy, Download, Pencil, Plus, Trash2, Upload } from 'lucide-react';
import { useEffect, useState, type MouseEvent, type ReactNode } from 'react';
import { Button, IconButton } from '@/components/ui/Button';
import { download } from '@/components/ui/download';
import { FileButton } from '@/components/ui/FileButton';
import { plural } from '@/components/ui/format';
import { LongList } from '@/components/ui/LongList';
import { MenuHeading, MenuItem } from '@/components/ui/Menu';
import { NameField } from '@/components/ui/NameField';
import {
  DAYS_IN_BIN,
  type Listed,
  deleteConversation,
  duplicateConversation,
  openBlank,
  openSaved,
  renameConversation,
} from '@/lib/store/library';
import { notifyError } from '@/lib/store/notices';
import { library } from '@/lib/store/saving';
import { useWorkbench } from '@/lib/store/workbench';
import ExampleItems from '@/components/open/ExampleItems';

const WHEN = new Intl.DateTimeFormat('en', { dateStyle: 'medium', timeStyle: 'short' });

/** Rows move up as one goes, so the second click of a double click would land on another conversation. */
function ignoreDoubleClick(event: MouseEvent): void {
  if (event.detail > 1) event.stopPropagation();
}

export default function ConversationList(): ReactNode {
  const id = useWorkbench((state) => state.conversation.id);
  const title = useWorkbench((state) => state.conversation.title);
  const scratch = useWorkbench((state) => state.scratch);
  const [all, setAll] = useState<readonly Listed[]>();
  useEffect(() => {
    const list = (): void =>
      void library.list().then(setAll, () => setAll(library.unsaved.map(({ id, title }) => ({ id, title }))));
    list();
    return library.watch(list);
  }, []);
  if (!all) return null;

  const saved = all.filter(({ deletedAt }) => !deletedAt);
  const isUnlisted = !scratch && library.statusOf(id) === 'new';
  return (
    <div onClickCapture={ignoreDoubleClick}>
      <MenuItem icon={Plus} onSelect={openBlank}>
        Blank conversation
      </MenuItem>
      <MenuHeading>In this browser</MenuHeading>
      <ul aria-label="Conversations">
        <LongList items={isUnlisted ? [{ id, title }, ...saved] : saved} limit={8}>
          {(conversation) => (
            <ConversationItem key={conversation.id} listed={conversation} isOpen={conversation.id === id} />
          )}
        </LongList>
      </ul>
      <Bin binned={all.filter(({ deletedAt }) => deletedAt)} />
      <div className="flex gap-1.5 px-2 py-1.5">
        <Button
          small
          icon={Download}
          disabled={saved.length === 0}
          onClick={() => void exportAll().catch(notifyError)}
        >
          Export all
        </Button>
        <FileButton small icon={Upload} onFiles={(files) => void importAll(files).catch(notifyError)}>
          Import all
        </FileButton>
      </div>
      <MenuHeading>Examples</MenuHeading>
      <ExampleItems />
    </div>
  );
}

async function exportAll(): Promise<void> {
  const { exportLibrary } = await import('@/lib/store/backup');
  download(`loopstep-library-${new Date().toISOString().slice(0, 10)}.jsonl`, await exportLibrary());
}

async function importAll(files: readonly File[]): Promise<void> {
  const { importLibrary } = await import('@/lib/store/backup');
  await importLibrary(files.map((blob) => ({ name: blob.name, blob })));
}

function Bin({ binned }: { binned: readonly Listed[] }): ReactNode {
  const [isAsking, setAsking] = useState(false);
  if (binned.length === 0) return null;
  const empty = (): void => {
    if (isAsking) library.emptyBin().catch(notifyError);
    setAsking(!isAsking);
  };
  return (
    <details className="px-2 py-1.5 text-sm">
      <summary className="cursor-pointer text-muted">Bin ({binned.length})</summary>
      <ul aria-label="Bin">
        <LongList items={binned.toSorted((a, b) => (b.deletedAt ?? 0) - (a.deletedAt ?? 0))} limit={8}>
          {({ id, title, messages = 0 }) => (
            <li key={id} className="flex items-center gap-2 pt-1">
              <span className="min-w-0 flex-1 truncate">{title}</span>
              <span className="text-xs text-muted">{plural(messages, 'message')}</span>
              <Button
                small
                aria-label={`Restore ${title}`}
                onClick={() => void library.restore(id).catch(notifyError)}
              >
                Restore
              </Button>
            </li>
          )}
        </LongList>
      </ul>
      <div className="flex items-center justify-between gap-2 pt-1.5">
        <p className="text-xs text-muted">Each is kept for {DAYS_IN_BIN} days.</p>
        <Button
          small
          className={isAsking ? 'text-danger' : ''}
          onClick={empty}
          onBlur={() => setAsking(false)}
        >
          {isAsking ? `Delete ${plural(binned.length, 'conversation')} for good` : 'Empty the bin'}
        </Button>
      </div>
    </details>
  );
}

function ConversationItem({ listed, isOpen }: { listed: Listed; isOpen: boolean }): ReactNode {
  const { id, title, updatedAt, messages = 0 } = listed;
  const [isRenaming, setRenaming] = useState(false);
  if (isRenaming) {
    const rename = (name: string): void => {
      if (name) renameConversation(id, name).catch(notifyError);
      setRenaming(false);
    };
    return (
      <li className="p-1.5">
        <NameField label="Title" name={title} onDone={rename} />
      </li>
    );
  }
  return (
    <li className="flex items-center">
      <MenuItem
        checked={isOpen}
        detail={updatedAt ? `${plural(messages, 'message')} · ${WHEN.format(updatedAt)}` : 'Not saved yet'}
        onSelect={() => void (isOpen || openSaved(id).catch(notifyError))}
      >
        {title}
      </MenuItem>
      <IconButton label={`Rename ${title}`} icon={Pencil} onClick={() => setRenaming(true)} />
      <IconButton
        label={`Duplicate ${title}`}
        icon={Copy}
        onClick={() => void duplicateConversation(id).catch(notifyError)}
      />
      <IconButton
        label={`Delete ${title}`}
        icon={Trash2}
        onClick={() => void deleteConversation(listed).catch(notifyError)}
      />
    </li>
  );
}
