import { download } from '@/components/ui/download';
import type { Conversation } from '@/lib/conversation/conversation';
import { toRequestLine } from '@/lib/formats/body';
import { CODE_EXPORTERS } from '@/lib/formats/export/code';
import { loopstepFileParts, toLoopstepFile } from '@/lib/formats/loopstep';
import { parseJson, stringifyJson } from '@/lib/protocol/json';
import { sleep } from '@/lib/util/sleep';

export interface Target {
  readonly label: string;
  readonly about: string;
  readonly fileName: (title: string) => string;
  readonly write: (conversation: Conversation) => string;
  /** The same text a piece at a time, so that writing a large one does not stall the page. */
  readonly parts?: (conversation: Conversation) => Iterable<string>;
}

const LOOP =
  'A whole loop over the official SDK, with a typed handler for each tool. It starts with the request that is due, or else from your latest prompt.';

export const TARGETS = {
  loopstep: {
    label: 'File',
    about:
      'A Loopstep file with everything: branches, mocks, files and drafts, but no key. Open it in Loopstep, or run it in CI with `loopstep run FILE`.',
    fileName: (title) => `${title}.loopstep.json`,
    write: toLoopstepFile,
    parts: loopstepFileParts,
  },
  request: {
    label: 'Request',
    about: 'This branch as a Messages API request body in JSON, with its last response as the final message.',
    fileName: (title) => `${title}.json`,
    write: (conversation) => stringifyJson(parseJson(toRequestLine(conversation)), 2),
  },
  typescript: {
    label: 'TypeScript',
    about: LOOP,
    fileName: () => 'loop.ts',
    write: CODE_EXPORTERS.typescript,
  },
  python: { label: 'Python', about: LOOP, fileName: () => 'loop.py', write: CODE_EXPORTERS.python },
  curl: {
    label: 'curl',
    about:
      'One request: the one that is due, or else the last one sent. It takes the key from `ANTHROPIC_API_KEY`.',
    fileName: () => 'request.sh',
    write: CODE_EXPORTERS.curl,
  },
} satisfies Record<string, Target>;

/** How much text is encoded between two frames. */
const CHARACTERS_PER_BATCH = 1_000_000;

export async function saveAs({ fileName, write, parts }: Target, conversation: Conversation): Promise<void> {
  const batches: Blob[] = [];
  let batch = '';
  for (const part of parts?.(conversation) ?? [write(conversation)]) {
    batch += part;
    if (batch.length < CHARACTERS_PER_BATCH) continue;
    batches.push(new Blob([batch]));
    batch = '';
    await sleep();
  }
  download(fileName(conversation.title || 'conversation'), new Blob([...batches, batch, '\n']));
}
