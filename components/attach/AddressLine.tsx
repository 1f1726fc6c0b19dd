import type { ReactNode } from 'react';
import { CopyButton } from '@/components/ui/CopyButton';

/** What to put before the command that runs the program. */
export function AddressLine(): ReactNode {
  const line = `ANTHROPIC_BASE_URL=${location.origin}`;
  return (
    <div className="flex min-w-0 items-center gap-1.5">
      <code className="min-w-0 font-mono text-sm wrap-anywhere select-all">{line}</code>
      <CopyButton text={() => line} />
    </div>
  );
}
