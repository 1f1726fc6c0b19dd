import { List, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Button, IconButton } from '@/components/ui/Button';
import { plural } from '@/components/ui/format';
import { useImport, type ImportState } from '@/lib/store/import';
import { showTraces, useTraces } from '@/lib/store/traces';
import { showView, useUi } from '@/lib/store/ui';
import { useWorkbench } from '@/lib/store/workbench';
import { IMPORT_BAR, ImportNotes } from './ImportNotes';

function showFolder(): void {
  showTraces('folder');
  showView('traces');
}

/** An import's progress, and then what it dropped, converted or found broken. */
export default function ImportBar(): ReactNode {
  const reading = useImport((state) => state.reading);
  const folder = useTraces((state) => state.folder);
  const isListShown = useUi((state) => state.view === 'traces');
  const id = useWorkbench((state) => state.conversation.id);
  const imported = useWorkbench((state) => state.conversation.imported);
  const [dismissed, setDismissed] = useState<string>();
  if (reading) {
    return (
      <section aria-label="Import" className={IMPORT_BAR}>
        <Progress {...reading} />
      </section>
    );
  }

  const siblings = folder && [...folder.opened.values()].includes(id) ? folder.rows.length : 0;
  if (!imported || isListShown || dismissed === id || imported.notes.length + siblings === 0) return null;
  const { format, notes } = imported;
  return (
    <section aria-label="Import" className={IMPORT_BAR}>
      {notes.length === 0 ? (
        <p className="flex-1 truncate leading-6 font-medium">{format}</p>
      ) : (
        <ImportNotes key={id} imported={imported} />
      )}
      {siblings > 0 && (
        <Button small icon={List} onClick={showFolder}>
          {plural(siblings, 'conversation')}
        </Button>
      )}
      <IconButton label="Hide the import notes" icon={X} onClick={() => setDismissed(id)} />
    </section>
  );
}

export function Progress({ label, progress, cancel }: NonNullable<ImportState['reading']>): ReactNode {
  return (
    <div className="flex min-w-0 flex-1 items-center gap-3 text-sm">
      <p className="truncate">Reading {label}…</p>
      <progress
        aria-label="Share read"
        value={progress}
        className="h-1.5 w-40 min-w-16 overflow-hidden rounded-full bg-hover [&::-moz-progress-bar]:bg-ink [&::-webkit-progress-bar]:bg-hover [&::-webkit-progress-value]:bg-ink"
      />
      <Button small onClick={cancel}>
        Cancel
      </Button>
    </div>
  );
}
