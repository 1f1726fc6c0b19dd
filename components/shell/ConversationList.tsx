import { Copy, Download, GraduationCap, Pencil, Plus, Trash2, Upload } from 'lucide-react';
import { useEffect, useState, type MouseEvent, type ReactNode } from 'react';
import { Button, IconButton } from '@/components/ui/Button';
import { download } from '@/components/ui/download';
import { FileButton } from '@/components/ui/FileButton';
import { LongList } from '@/components/ui/LongList';
import { MenuHeading, MenuItem } from '@/components/ui/Menu';
import { NameField } from '@/components/ui/NameField';
import exercise from '@/lib/messages/en/exercise';
import t from '@/lib/messages/en/menus';
import {
  DAYS_IN_BIN,
  type Listed,
  deleteConversation,
  duplicateConversation,
  openBlank,
  openSaved,
  renameConversation,
} from '@/lib/store/library';
import { perLanguage, spoken } from '@/lib/messages/catalogue';
import { titleLabel } from '@/lib/store/labels';
import { notifyError } from '@/lib/store/notices';
import { library } from '@/lib/store/saving';
import { openDialog } from '@/lib/store/ui';
import { useWorkbench } from '@/lib/store/workbench';
import ExampleItems from '@/components/open/ExampleItems';

const when = perLanguage(
  () => new Intl.DateTimeFormat(spoken.get(), { dateStyle: 'medium', timeStyle: 'short' }),
);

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
        {t.blank}
      </MenuItem>
      <MenuItem icon={GraduationCap} onSelect={() => openDialog('exercise')}>
        {exercise.make}
      </MenuItem>
      <MenuHeading>{t.inBrowser}</MenuHeading>
      <ul aria-label={t.conversations}>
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
          {t.exportAll}
        </Button>
        <FileButton small icon={Upload} onFiles={(files) => void importAll(files).catch(notifyError)}>
          {t.importAll}
        </FileButton>
      </div>
      <MenuHeading>{t.examples}</MenuHeading>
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
      <summary className="cursor-pointer text-muted">{t.binCount({ count: binned.length })}</summary>
      <ul aria-label={t.bin}>
        <LongList items={binned.toSorted((a, b) => (b.deletedAt ?? 0) - (a.deletedAt ?? 0))} limit={8}>
          {({ id, title, messages = 0 }) => (
            <li key={id} className="flex items-center gap-2 pt-1">
              <span className="min-w-0 flex-1 truncate">{titleLabel(title)}</span>
              <span className="text-xs text-muted">{t.messages({ count: messages })}</span>
              <Button
                small
                aria-label={t.restoreNamed({ title })}
                onClick={() => void library.restore(id).catch(notifyError)}
              >
                {t.restore}
              </Button>
            </li>
          )}
        </LongList>
      </ul>
      <div className="flex items-center justify-between gap-2 pt-1.5">
        <p className="text-xs text-muted">{t.keptFor({ days: DAYS_IN_BIN })}</p>
        <Button
          small
          className={isAsking ? 'text-danger' : ''}
          onClick={empty}
          onBlur={() => setAsking(false)}
        >
          {isAsking ? t.deleteForGood({ count: binned.length }) : t.emptyBin}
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
        <NameField label={t.title} name={title} onDone={rename} />
      </li>
    );
  }
  return (
    <li className="flex items-center">
      <MenuItem
        checked={isOpen}
        detail={updatedAt ? t.messagesAt({ count: messages, time: when().format(updatedAt) }) : t.notSaved}
        onSelect={() => void (isOpen || openSaved(id).catch(notifyError))}
      >
        {titleLabel(title)}
      </MenuItem>
      <IconButton label={t.rename({ title })} icon={Pencil} onClick={() => setRenaming(true)} />
      <IconButton
        label={t.duplicate({ title })}
        icon={Copy}
        onClick={() => void duplicateConversation(id).catch(notifyError)}
      />
      <IconButton
        label={t.delete({ title })}
        icon={Trash2}
        onClick={() => void deleteConversation(listed).catch(notifyError)}
      />
    </li>
  );
}
