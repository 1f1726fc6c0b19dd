import { useEffect, useMemo, useState } from 'react';
import type { Conversation } from '@/lib/conversation/conversation';
import { EXPORTERS } from '@/lib/formats/export/list';
import { sharerOf } from '@/lib/platform/share-browser';
import { messageOf } from '@/lib/protocol/failure';
import type { Preview } from '@/lib/redaction/preview';
import type { Term } from '@/lib/redaction/terms';
import { useModel } from './model';
import { fetchViewer } from './report-viewer';

export interface Sharing {
  /** It may be of earlier choices, while `isReady` is false. */
  readonly preview?: Preview;
  readonly failure?: string;
  readonly isReady: boolean;
  /** It is named after the redacted title. */
  readonly write: (as: 'html' | 'file') => Promise<File>;
}

export function useSharing(
  conversation: Conversation,
  terms: readonly Term[],
  allBranches: boolean,
): Sharing {
  const options = useMemo(() => {
    const { apiKey, mcpTokens } = useModel.getState();
    return { terms, allBranches, ownKeys: [apiKey, ...Object.values(mcpTokens)] };
  }, [terms, allBranches]);
  const [sharer] = useState(() => sharerOf(conversation));
  const [last, setLast] = useState<{ options: object; preview?: Preview; failure?: string }>();

  useEffect(() => () => sharer.close(), [sharer]);

  useEffect(() => {
    const asking = new AbortController();
    void sharer
      .preview(options, asking.signal)
      .then(
        (preview) => ({ preview }),
        (error: unknown) => ({ failure: messageOf(error) }),
      )
      .then((result) => asking.signal.aborted || setLast({ options, ...result }));
    return () => asking.abort();
  }, [sharer, options]);

  const isCurrent = last?.options === options;
  return {
    preview: last?.preview,
    failure: isCurrent ? last.failure : undefined,
    isReady: isCurrent && last.preview !== undefined,
    async write(as) {
      const file = await sharer.write(options, as === 'html' ? await fetchViewer() : undefined);
      const title = last?.preview?.title || 'conversation';
      return new File([file], as === 'html' ? `${title}.html` : EXPORTERS.loopstep.fileName(title));
    },
  };
}
