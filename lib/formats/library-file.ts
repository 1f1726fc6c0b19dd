import type { Conversation } from '@/lib/conversation/conversation';
import { asList, asNumber, asObject, stringifyJson, type JsonObject } from '@/lib/protocol/json';
import { jsonParts } from '@/lib/protocol/json-parts';
import { textBlob } from '@/lib/util/blob';
import { parseWithinLimits } from './limits';
import { linesOf, type ByteSource } from './lines';
import { FILE_FORMAT, LIBRARY_FORMAT, LIBRARY_VERSION, loopstepFileParts } from './loopstep';

/** What the first line of a library says. */
interface Opening {
  readonly conversations: number;
  /** A conversation gets a new id when it is read, so it is known here by when it was made. */
  readonly changed: readonly (readonly [createdAt: number, updatedAt: number])[];
  readonly suiteLines: number;
}

type Each<Item> = AsyncIterable<Item> | Iterable<Item>;

/** The opening, the Loopstep file of each conversation, and then the suites. `times` are the last changes, by id. */
export async function libraryFile(
  conversations: Each<Conversation>,
  times: ReadonlyMap<string, number | undefined> = new Map(),
  suiteLines: Each<{ readonly suite: string }> = [],
): Promise<Blob> {
  const files: Blob[] = [];
  const changed: [number, number][] = [];
  for await (const conversation of conversations) {
    files.push(await textBlob(loopstepFileParts(conversation)));
    changed.push([conversation.createdAt, times.get(conversation.id) ?? Date.now()]);
  }
  const lines: Blob[] = [];
  for await (const { suite, ...rest } of suiteLines)
    lines.push(await textBlob(jsonParts({ format: FILE_FORMAT, suite, ...rest })));
  const opening: Opening = { conversations: files.length, suiteLines: lines.length, changed };
  const first = stringifyJson({ format: LIBRARY_FORMAT, version: LIBRARY_VERSION, ...opening });
  return new Blob([first, '\n', ...files, ...lines], { type: 'application/jsonl' });
}

/** Undefined for anything but a library of this version. An older one holds only conversations. */
export async function openingOf(file: ByteSource): Promise<Opening | undefined> {
  for await (const { lines } of linesOf(file, () => {})) {
    const [first] = lines;
    if (first === undefined) continue;
    const opening = asObject(first.startsWith(`{"format":"${LIBRARY_FORMAT}"`) && parseWithinLimits(first));
    if (opening.version !== LIBRARY_VERSION) break;
    return {
      conversations: asNumber(opening.conversations),
      suiteLines: asNumber(opening.suiteLines),
      changed: asList(opening.changed).map((pair) => [asNumber(asList(pair)[0]), asNumber(asList(pair)[1])]),
    };
  }
  return undefined;
}

/** They are known by how they begin, so that the conversations are not parsed a second time. */
export async function* suiteLinesIn(file: ByteSource): AsyncGenerator<JsonObject> {
  for await (const { lines } of linesOf(file, () => {}))
    for (const line of lines)
      if (line.startsWith(`{"format":"${FILE_FORMAT}","suite":`)) yield asObject(parseWithinLimits(line));
}
