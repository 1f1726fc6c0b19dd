import { useState, type DragEvent, type HTMLAttributes } from 'react';

/** Shows where the files will go. */
export const DROP_TARGET =
  'data-dropping:outline-2 data-dropping:-outline-offset-2 data-dropping:outline-ink data-dropping:outline-dashed';

type DropProps = Pick<HTMLAttributes<HTMLElement>, 'onDragOver' | 'onDragLeave' | 'onDrop'> & {
  readonly 'data-dropping'?: true;
};

/** The props of an element that takes the files dropped on it, which the page would otherwise open as traces. */
export function useFileDrop(onFiles: (files: File[]) => void): DropProps {
  const [isDropping, setDropping] = useState(false);
  const claim = (event: DragEvent): boolean => {
    const hasFiles = event.dataTransfer.types.includes('Files');
    if (hasFiles) event.preventDefault();
    return hasFiles;
  };
  return {
    'data-dropping': isDropping || undefined,
    onDragOver: (event) => setDropping(claim(event)),
    onDragLeave: () => setDropping(false),
    onDrop(event) {
      setDropping(false);
      if (claim(event)) onFiles([...event.dataTransfer.files]);
    },
  };
}
