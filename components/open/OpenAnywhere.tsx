import { useEffect, useState, type ReactNode } from 'react';
import { Boundary } from '@/components/ui/Boundary';
import { lazy } from '@/components/ui/lazy';
import { openFiles, openText, useImport } from '@/lib/store/import';
import { useWorkbench } from '@/lib/store/workbench';
import { droppedInputs, inputsOf } from './dropped-files';
import { prepareToOpen } from './prepare';

const ImportBar = lazy(() => import('./ImportBar'));

/** A paste in one of these is meant for it. */
const TAKES_PASTE = 'input:not([type=checkbox]), textarea, [contenteditable], .monaco-editor, dialog';

function onPaste(event: ClipboardEvent): void {
  const { clipboardData: data, target } = event;
  if (!data || event.defaultPrevented || (target instanceof Element && target.closest(TAKES_PASTE))) return;
  // A dialog may open before the event ends, and the browser would then paste into its field as well.
  event.preventDefault();
  if (data.files.length > 0) openFiles(inputsOf(data.files));
  else if (data.getData('text/plain').trim()) openText(data.getData('text/plain'));
}

/** Opens whatever is dropped or pasted on the page, and tells how that went. */
export function OpenAnywhere(): ReactNode {
  const [isDragging, setDragging] = useState(false);
  const isReading = useImport((state) => state.reading !== undefined);
  const isImported = useWorkbench((state) => state.conversation.imported !== undefined);

  useEffect(() => {
    const listening = new AbortController();
    const options = { signal: listening.signal };
    // A field that takes attachments has already claimed the event.
    const isOurs = (event: DragEvent): boolean =>
      !event.defaultPrevented && Boolean(event.dataTransfer?.types.includes('Files'));
    const onDragOver = (event: DragEvent): void => {
      setDragging(isOurs(event));
      if (isOurs(event)) event.preventDefault();
    };
    const onDrop = (event: DragEvent): void => {
      setDragging(false);
      if (!event.dataTransfer || !isOurs(event)) return;
      event.preventDefault();
      openFiles(droppedInputs(event.dataTransfer));
    };
    addEventListener('dragenter', (event) => isOurs(event) && prepareToOpen(), options);
    addEventListener('dragover', onDragOver, options);
    addEventListener('dragleave', (event) => event.relatedTarget ?? setDragging(false), options);
    addEventListener('drop', onDrop, options);
    addEventListener('paste', onPaste, options);
    return () => listening.abort();
  }, []);

  return (
    <>
      {(isReading || isImported) && (
        <Boundary>
          <ImportBar />
        </Boundary>
      )}
      {isDragging && (
        <div className="pointer-events-none fixed inset-2 z-50 grid place-items-center rounded-xl border-2 border-dashed border-ink bg-panel/85 text-lg font-semibold">
          Drop files or a folder to open them
        </div>
      )}
    </>
  );
}
