import { parse } from 'shell-quote';
import { messageOf } from '@/lib/protocol/failure';
import type { JsonObject } from '@/lib/protocol/json';
import { Unreadable } from '../limits';

const DATA_FLAGS = new Set(['-d', '--data', '--data-raw', '--data-binary', '--data-ascii', '--json']);
const HERE_DOCUMENT = /<<-?\s*(['"]?)(\w+)\b\1.*\n([^]*?)\n[ \t]*\2\b/y;
/** Up to the first line break that is neither quoted nor escaped. */
const ONE_COMMAND = /(?:\$'(?:[^'\\]|\\[^])*'|'[^']*'|"(?:[^"\\]|\\[^])*"|[\\^][ \t]*\n|\\.|.)*/;

const CLOSING_BACKTICK = /(?<=['"])`\s*$/;

interface Curl {
  /** Its output may follow. */
  readonly length: number;
  readonly headers: JsonObject;
  readonly body?: string;
}

/** On Windows, browsers copy a command with the escapes of `cmd`. */
const withoutCarets = (command: string): string =>
  /^\S+ \^"/.test(command) ? command.replace(/\^(.)/gs, '$1') : command;

/** Only the first opening is tried, since each would be followed to the end of the text. */
function hereDocumentIn(command: string): RegExpExecArray | null {
  HERE_DOCUMENT.lastIndex = Math.max(0, command.search(/<<-?\s*['"]?\w/));
  return HERE_DOCUMENT.exec(command);
}

/** Reads a `curl` command as a shell would split it. Variables are left as they are written. */
export function readCurl(command: string): Curl {
  const here = hereDocumentIn(command);
  const line = withoutCarets(command.slice(0, here?.index))
    .replace(/\\[ \t]*\n/g, ' ')
    .replace(CLOSING_BACKTICK, '');
  const words = wordsOf(line);
  const headers = new Map<string, string[]>();
  let body: string | undefined;
  for (const [index, word] of words.entries()) {
    const [, flag = word, value = words[index + 1] ?? ''] =
      /^(--[\w-]+(?==)|-[dH](?=.))=?(.*)/s.exec(word) ?? [];
    if (DATA_FLAGS.has(flag)) body ??= value;
    const [, name, content = ''] = /^([\w-]+):\s*(.*)/.exec(value) ?? [];
    if (name && (flag === '-H' || flag === '--header'))
      headers.set(name, [...(headers.get(name) ?? []), content]);
  }
  const length = here ? here.index + here[0].length : (ONE_COMMAND.exec(command)?.[0].length ?? 0);
  return { length, headers: Object.fromEntries(headers), body: here?.[3] ?? body };
}

function wordsOf(line: string): string[] {
  try {
    return parse(line, (name) => `$${name}`).filter((word) => typeof word === 'string');
  } catch (error) {
    throw new Unreadable(`A shell could not run this command. ${messageOf(error)}`);
  }
}
