import { download } from '@/components/ui/download';
import type { Conversation } from '@/lib/conversation/conversation';
import { toRequestLine } from '@/lib/formats/body';
import { CODE_EXPORTERS } from '@/lib/formats/export/code';
import { toLoopstepFile } from '@/lib/formats/loopstep';
import { parseJson, stringifyJson } from '@/lib/protocol/json';

export interface Target {
  readonly label: string;
  readonly about: string;
  readonly fileName: (title: string) => string;
  readonly write: (conversation: Conversation) => string;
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

export function saveAs({ fileName, write }: Target, conversation: Conversation): void {
  download(fileName(conversation.title || 'conversation'), new Blob([write(conversation), '\n']));
}
