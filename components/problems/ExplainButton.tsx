import type { MouseEvent, ReactNode } from 'react';
import t from '@/lib/messages/en/timeline';
import { notifyError } from '@/lib/store/notices';

/** Under a 400 in the timeline. */
export function ExplainButton({ error }: { error: string }): ReactNode {
  const explain = (event: MouseEvent): void => {
    // A click on the card would select the failed request, not its cause.
    event.stopPropagation();
    import('@/lib/store/findings/explain').then(({ explainError }) => explainError(error)).catch(notifyError);
  };
  return (
    <button type="button" className="link" onClick={explain}>
      {t.showCause}
    </button>
  );
}
