import { expose } from 'comlink';
import type { Conversation } from '@/lib/conversation/conversation';
import { rowAt } from '@/lib/conversation/tree';
import { toHtml } from '@/lib/formats/export/html';
import { loopstepFileParts } from '@/lib/formats/loopstep';
import { readConversations } from '@/lib/formats/read';
import { previewOf, type Preview } from '@/lib/redaction/preview';
import type { Redaction } from '@/lib/redaction/redact';
import { forSharing, type ShareOptions } from '@/lib/redaction/share';
import { textBlob } from '@/lib/util/blob';
import type { WorkerApi } from './killable';

export interface ShareJob {
  /** The conversation as a Loopstep file, which unlike its objects crosses at no cost. It is the same in every job. */
  readonly file: Blob;
  readonly options: ShareOptions;
  readonly wanted: 'preview' | 'file' | { readonly viewer: string };
}

let conversation: Conversation | undefined;
/** What is written is the very redaction that was previewed. */
let last: { options: string; redaction: Redaction } | undefined;

expose({
  prepare: async () => {},
  async run({ file, options, wanted }) {
    conversation ??= rowAt(
      (await readConversations([{ name: 'The conversation', blob: file }])).conversations,
      0,
    );
    const key = JSON.stringify(options);
    if (last?.options !== key) last = { options: key, redaction: forSharing(conversation, options) };
    if (wanted === 'preview') return previewOf(last.redaction);
    const shared = last.redaction.conversation;
    return textBlob(wanted === 'file' ? loopstepFileParts(shared) : [await toHtml(shared, wanted.viewer)]);
  },
} satisfies WorkerApi<ShareJob, Preview | Blob>);
