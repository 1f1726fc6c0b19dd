import type { Conversation } from '@/lib/conversation/conversation';
import { loopstepFileParts } from '@/lib/formats/loopstep';
import type { Preview } from '@/lib/redaction/preview';
import type { ShareOptions } from '@/lib/redaction/share';
import { timeLimitMs, TOO_SLOW } from '@/lib/redaction/terms';
import { textBlob } from '@/lib/util/blob';
import { browserThread } from './browser-thread';
import { killableWorker, TimeLimitError, type Thread } from './killable';
import type { ShareJob } from './share.worker';

export interface Sharer {
  preview(options: ShareOptions, signal: AbortSignal): Promise<Preview>;
  /** A Loopstep file, or with a `viewer` an HTML page. */
  write(options: ShareOptions, viewer?: string): Promise<Blob>;
  /** Ends the worker, once what is being written has been. */
  close(): void;
}

/** Redacts one conversation in a worker, so that neither its size nor a user's pattern can freeze the page. */
export function sharerOf(conversation: Conversation): Sharer {
  let thread: Thread | undefined;
  const start = (): Thread =>
    (thread = browserThread(new Worker(new URL('./share.worker.ts', import.meta.url), { type: 'module' })));
  const ready = textBlob(loopstepFileParts(conversation)).then((file) => ({
    file,
    inWorker: killableWorker<ShareJob, unknown>(start, timeLimitMs(file.size)),
  }));
  let latest: Promise<unknown> = Promise.resolve();
  const ask = <Result>(
    job: Omit<ShareJob, 'file'>,
    signal = new AbortController().signal,
  ): Promise<Result> => {
    const result = ready
      .then(({ file, inWorker }) => inWorker({ ...job, file }, signal) as Promise<Result>)
      .catch((error: unknown) => {
        throw error instanceof TimeLimitError ? new Error(TOO_SLOW) : error;
      });
    latest = result.catch(() => undefined);
    return result;
  };
  return {
    preview: (options, signal) => ask({ options, wanted: 'preview' }, signal),
    write: (options, viewer) => ask({ options, wanted: viewer === undefined ? 'file' : { viewer } }),
    close: () => void latest.then(() => thread?.terminate()),
  };
}
