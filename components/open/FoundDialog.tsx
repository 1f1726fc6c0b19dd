import { useState, type ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { Dialog } from '@/components/ui/Dialog';
import { plural } from '@/components/ui/format';
import { LongList } from '@/components/ui/LongList';
import { branchOf, type Conversation } from '@/lib/conversation/conversation';
import { pathTo } from '@/lib/conversation/tree';
import { asString } from '@/lib/protocol/json';
import { saveAll } from '@/lib/store/backup';
import { useImport } from '@/lib/store/import';
import { openFound } from '@/lib/store/import/reader';
import { notifyError } from '@/lib/store/notices';
import { useWorkbench } from '@/lib/store/workbench';

/** The conversations of a file that holds several. */
export default function FoundDialog(): ReactNode {
  const found = useImport((state) => state.found);
  const [query, setQuery] = useState('');
  if (!found) return null;
  const { label, conversations, files } = found;
  const matching = conversations.filter(({ id, title }) =>
    `${title}\n${files.get(id) ?? ''}`.toLowerCase().includes(query.toLowerCase()),
  );

  return (
    <Dialog title={`${plural(conversations.length, 'conversation')} in ${label}`}>
      <input
        data-autofocus
        type="search"
        aria-label="Filter by title or file"
        placeholder="Filter by title or file"
        className="field shrink-0"
        value={query}
        onChange={({ target }) => setQuery(target.value)}
      />
      <ul aria-label="Conversations found" className="-mx-2 min-h-0 overflow-y-auto">
        <LongList items={matching} limit={50}>
          {(conversation) => (
            <FoundItem key={conversation.id} conversation={conversation} file={files.get(conversation.id)} />
          )}
        </LongList>
      </ul>
      {matching.length === 0 && <p className="text-sm text-muted">No title or file name holds that text.</p>}
      <div className="flex items-center justify-between gap-2">
        <p className="text-xs text-muted">Those that you open are saved in this browser.</p>
        <Button onClick={() => void saveAll(conversations).catch(notifyError)}>Save all</Button>
      </div>
    </Dialog>
  );
}

function FoundItem({ conversation, file }: { conversation: Conversation; file?: string }): ReactNode {
  const { id, title, tree, branches } = conversation;
  const isOpen = useWorkbench((state) => state.conversation.id === id);
  const { head, setup } = branchOf(conversation);
  const failed = tree.exchanges.filter(({ failure }) => failure).length;
  const facts = [
    file,
    plural(pathTo(tree, head).length, 'message'),
    tree.exchanges.length > 0 && plural(tree.exchanges.length, 'request'),
    branches.length > 1 && `${branches.length} branches`,
    asString(setup.params.model),
  ];
  return (
    <li>
      <button
        type="button"
        aria-current={isOpen}
        className="w-full rounded-md px-2 py-1.5 text-start -outline-offset-2 hover:bg-hover aria-[current=true]:bg-hover"
        onClick={() => void openFound(conversation).catch(notifyError)}
      >
        <span dir="auto" className="block truncate text-sm">
          {title}
        </span>
        <span className="block truncate text-xs text-muted">
          {failed > 0 && <span className="font-medium text-danger">{failed} failed · </span>}
          {facts.filter(Boolean).join(' · ')}
        </span>
      </button>
    </li>
  );
}
