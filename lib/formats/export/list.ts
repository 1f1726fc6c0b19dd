import type { Conversation } from '@/lib/conversation/conversation';
import { parseJson, stringifyJson } from '@/lib/protocol/json';
import { toRequestLine } from '../body';
import { toLoopstepFile } from '../loopstep';
import { toCurl } from './curl';
import { toPython } from './python';
import { toTypeScript } from './typescript';

export interface Exporter {
  readonly label: string;
  readonly about: string;
  readonly fileName: (title: string) => string;
  readonly write: (conversation: Conversation) => string;
  /** The same on one line, for the command, which may print many. */
  readonly writeLine?: (conversation: Conversation) => string;
}

const LOOP =
  'A whole loop over the official SDK, with a typed handler for each tool. It starts with the request that is due, or else from your latest prompt. A history that only the simulator would accept is played again from the first prompt, follow-ups included.';

/** By the name that `loopstep convert --to` takes, in the order of the Export dialog's tabs. */
export const EXPORTERS = {
  loopstep: {
    label: 'File',
    about:
      'A backup with everything, unredacted: branches, notes, mocks, files and drafts, but not your API key unless a message holds it. Open it in Loopstep, or run it in CI with `loopstep run FILE`.',
    fileName: (title) => `${title}.loopstep.json`,
    write: toLoopstepFile,
  },
  request: {
    label: 'Request',
    about: 'This branch as a Messages API request body in JSON, with its last response as the final message.',
    fileName: (title) => `${title}.json`,
    write: (conversation) => stringifyJson(parseJson(toRequestLine(conversation)), 2),
    writeLine: toRequestLine,
  },
  typescript: {
    label: 'TypeScript',
    about: LOOP,
    fileName: () => 'loop.ts',
    write: toTypeScript,
  },
  python: { label: 'Python', about: LOOP, fileName: () => 'loop.py', write: toPython },
  curl: {
    label: 'curl',
    about:
      'One request: the one that is due, or else the last one sent. It takes the key from `ANTHROPIC_API_KEY`.',
    fileName: () => 'request.sh',
    write: toCurl,
  },
} satisfies Record<string, Exporter>;

export type ExporterName = keyof typeof EXPORTERS;
