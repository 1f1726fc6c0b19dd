import { FileUp } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { FileButton } from '@/components/ui/FileButton';
import { Note, Sentence } from '@/components/ui/Note';
import t from '@/lib/messages/en/lessons';
import { requestLinkedLesson } from '@/lib/store/lesson/request';
import { explain } from '@/lib/store/notices';
import { useLessonRequests } from './use-lesson-requests';

const reveal = (element: HTMLElement | null): void => element?.scrollIntoView({ block: 'nearest' });

/** Opens lessons that are picked, dropped or pasted, on a page that has no workbench to do that. */
export function OpenLesson(): ReactNode {
  const [failure, setFailure] = useState<string>();
  useLessonRequests();

  const open = (files: readonly Blob[]): void => {
    setFailure(undefined);
    const inputs = files.map((blob) => ({ blob, name: blob instanceof File ? blob.name : '' }));
    import('@/lib/store/lesson/own')
      .then(({ openLessons }) => openLessons(inputs))
      .catch((error: unknown) => setFailure(explain(error)));
  };
  useEffect(() => {
    const listening = new AbortController();
    const take = (event: Event, data: DataTransfer | null): void => {
      event.preventDefault();
      const text = data?.getData('text/plain').trim();
      if (data?.files.length) open([...data.files]);
      else if (text && event.type === 'paste' && !requestLinkedLesson(text)) open([new Blob([text])]);
    };
    addEventListener('dragover', (event) => event.preventDefault(), listening);
    addEventListener('drop', (event) => take(event, event.dataTransfer), listening);
    addEventListener('paste', (event) => take(event, event.clipboardData), listening);
    return () => listening.abort();
  }, []);

  return (
    <>
      <div className="flex items-center gap-3">
        <FileButton icon={FileUp} onFiles={open}>
          {t.openFile}
        </FileButton>
        <p className="text-base text-muted">{t.ownHint}</p>
      </div>
      {failure && (
        <div ref={reveal} role="alert">
          <Note tone="danger" title={t.cannotOpen}>
            <Sentence>{failure}</Sentence>
          </Note>
        </div>
      )}
    </>
  );
}
