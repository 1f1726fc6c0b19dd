import { useRef, type ReactNode } from 'react';
import { Button, type ButtonProps } from './Button';

interface FileButtonProps extends Omit<ButtonProps, 'onClick'> {
  readonly onFiles: (files: File[]) => void;
}

/** Opens the system's file picker. */
export function FileButton({ onFiles, ...button }: FileButtonProps): ReactNode {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button {...button} onClick={() => picker.current?.click()} />
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          if (target.files?.length) onFiles([...target.files]);
          // So that the same file can be picked again.
          target.value = '';
        }}
      />
    </>
  );
}
