import { useState, type ReactNode } from 'react';
import { isComposing, onEnter } from './keys';

interface NameFieldProps {
  readonly label: string;
  readonly name: string;
  /** Gets an empty name where the user gave up. */
  readonly onDone: (name: string) => void;
}

/** Renames something in place. Enter or leaving the field keeps the name, and Escape drops it. */
export function NameField({ label, name, onDone }: NameFieldProps): ReactNode {
  const [typed, setTyped] = useState(name);
  const keep = (): void => onDone(typed.trim());
  return (
    <input
      autoFocus
      aria-label={label}
      className="field"
      value={typed}
      onFocus={({ target }) => target.select()}
      onChange={({ target }) => setTyped(target.value)}
      onBlur={keep}
      onKeyDown={(event) => {
        if (event.key === 'Escape' && !isComposing(event.nativeEvent)) onDone('');
        else onEnter(keep)(event);
      }}
    />
  );
}
