import { Copy, Pencil, Plus, Trash2 } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { IconButton } from '@/components/ui/Button';
import { plural } from '@/components/ui/format';
import { LongList } from '@/components/ui/LongList';
import { MenuHeading, MenuItem } from '@/components/ui/Menu';
import { NameField } from '@/components/ui/NameField';
import {
  deleteConversation,
  duplicateConversation,
  listLibrary,
  openBlank,
  openSaved,
  renameConversation,
  type Listed,
} from '@/lib/store/library';
import { notifyError } from '@/lib/store/notices';
import { useSaving } from '@/lib/store/saving';
import { useWorkbench } from '@/lib/store/workbench';
import ExampleItems from '@/components/open/ExampleItems';

const WHEN = new Intl.DateTimeFormat('en', { dateStyle: 'medium', timeStyle: 'short' });

export default function ConversationList(): ReactNode {
  const changes = useSaving((state) => state.changes);
  const { id, title } = useWorkbench((state) => state.conversation);
  const scratch = useWorkbench((state) => state.scratch);
  const [saved, setSaved] = useState<readonly Listed[]>();
  useEffect(() => void listLibrary().then(setSaved), [changes]);
  if (!saved) return null;

  const listed = scratch || saved.some((other) => other.id === id) ? saved : [{ id, title }, ...saved];
  return (
    <>
      <MenuItem icon={Plus} onSelect={openBlank}>
        Blank conversation
      </MenuItem>
      <MenuHeading>In this browser</MenuHeading>
      <ul aria-label="Conversations">
        <LongList items={listed} limit={8}>
          {(conversation) => (
            <ConversationItem key={conversation.id} listed={conversation} isOpen={conversation.id === id} />
          )}
        </LongList>
      </ul>
      <MenuHeading>Examples</MenuHeading>
      <ExampleItems />
    </>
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
