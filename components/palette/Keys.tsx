import type { ReactNode } from 'react';
import { keyLabel } from '@/components/ui/keys';
import type { Command } from './commands';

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
            {keyLabel(name)}
          </kbd>
        ))}
    </span>
  );
}
