import type { ReactNode } from 'react';
import type { Command } from './commands';

function labelOf(key: string): string {
  const modifier = /Mac|iPhone|iPad/.test(navigator.userAgent) ? '⌘ ' : 'Ctrl ';
  return key
    .replace(/\b[a-z]$/, (letter) => letter.toUpperCase())
    .replace('Mod+', modifier)
    .replace('Shift+', '⇧ ')
    .replace('Enter', '↵')
    .replace('Escape', 'Esc');
}

export function Keys({
  command: { key, otherKey },
}: {
  command: Pick<Command, 'key' | 'otherKey'>;
}): ReactNode {
  return (
    <span className="flex shrink-0 gap-1">
      {[key, otherKey]
        .filter((name) => name !== undefined)
        .map((name) => (
          <kbd
            key={name}
            className="min-w-5 rounded border px-1 text-center font-sans text-xs leading-4.5 text-muted"
          >
            {labelOf(name)}
          </kbd>
        ))}
    </span>
  );
}
