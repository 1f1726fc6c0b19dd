import { isObject, type Json, type JsonObject } from '@/lib/protocol/json';
import { sseReader } from '@/lib/protocol/stream';
import { checkCount, checkText, documentTooLarge, MAX_DOCUMENT_BYTES, parseWithinLimits } from './limits';
import { linesOf, type ByteSource } from './lines';
import { withoutNonFinite } from './non-finite';
import type { Entry, Notes, Reading } from './importer';

/** The values of one stretch of a file, and how many of its bytes have been read. */
interface Stretch {
  readonly entries: Iterable<Reading>;
  readonly position: number;
}

interface LineReader {
  read(lines: readonly string[]): Iterable<Entry>;
  end(): Entry[];
}

const LINES_SNIFFED = 3;
const SSE_FIELD = /^(?:event|data):/;
/** A line without any is a program's chatter between the records, and not what is left of one. */
const SIGN_OF_JSON = /["{}]|^\W*$/;
const BROKEN_LINES_NAMED = 5;

/** Turns a file into JSON values. Line-based files are streamed; anything else is one document. */
export async function* entriesOf(blob: ByteSource, file: Notes): AsyncGenerator<Stretch> {
  const held: string[] = [];
  const opening: string[] = [];
  let reader: LineReader | undefined;
  for await (const { lines, size, position } of linesOf(blob, file.omit)) {
    if (lines.some((line) => line.includes('\uFFFD')))
      file.note('It holds `\uFFFD`, which stands for bytes that were not UTF-8.');
    if (reader) {
      yield { entries: reader.read(lines), position };
      continue;
    }
    for (const line of lines) {
      held.push(line);
      if (opening.length < LINES_SNIFFED && line.trim() && opening.push(line) === LINES_SNIFFED) {
        reader = lineReaderFor(opening, file);
      }
    }
    if (!reader && size > MAX_DOCUMENT_BYTES) throw documentTooLarge();
    yield { entries: reader?.read(held.splice(0)) ?? [], position };
  }
  if (!reader && opening.length < LINES_SNIFFED) reader = lineReaderFor(opening, file);
  const entries = reader ? [...reader.read(held), ...reader.end()] : await readDocument(held.splice(0), file);
  yield { entries, position: blob.size };
}

/** For a reader that goes on to hold the whole file. */
export async function checkLimits(blob: ByteSource): Promise<void> {
  let records = 0;
  for await (const { entries } of entriesOf(blob, { note() {}, omit() {} }))
    for (const { line } of entries) checkCount('records in a file', ++records, line);
}

const parseLine = (text: string, note: Notes['note'], line?: number): Json | undefined =>
  parseWithinLimits(text, line) ?? parseWithinLimits(withoutNonFinite(text, note), line);

/** The first line may be broken, as after `tail -c`. */
function lineReaderFor([first = '', second, third]: readonly string[], file: Notes): LineReader | undefined {
  if (SSE_FIELD.test(first)) return eventReader(file);
  const isRecord = (line?: string): boolean => line !== undefined && isObject(parseLine(line, () => {}));
  return isRecord(second) && (isRecord(first) || isRecord(third)) ? jsonLinesReader(file) : undefined;
}

async function readDocument(lines: readonly string[], file: Notes): Promise<Reading[]> {
  // Most large documents are one line, which is not worth copying for the sake of its line feed.
  const value = parseWithinLimits((lines.at(-1) ? lines : lines.slice(0, -1)).join('\n'));
  if (typeof value === 'object') return [{ value }];
  const { readPasted } = await import('./pasted/read');
  return readPasted(lines.join('\n'), file.note);
}

function jsonLinesReader(file: Notes): LineReader {
  const prose: number[] = [];
  const broken: number[] = [];
  let line = 0;
  let lastFilled = 0;
  return {
    // One at a time, so that what a record repeats is garbage before the collector has to copy it.
    *read(lines) {
      for (const text of lines) {
        line++;
        if (!/\S/.test(text)) continue;
        lastFilled = line;
        if (!SIGN_OF_JSON.test(text)) {
          prose.push(line);
          continue;
        }
        const value = parseLine(text, file.note, line);
        if (value === undefined) addBroken(broken, line);
        else yield { value, line };
      }
    },
    end() {
      if (broken.at(-1) === lastFilled)
        file.omit(`Line ${broken.pop()}, the last, is cut off or broken. All before it was read.`);
      noteBroken(broken, file.omit);
      noteBroken(prose, file.note);
      return [];
    },
  };
}

function eventReader(file: Notes): LineReader {
  const broken: number[] = [];
  const entries: Entry[] = [];
  let line = 0;
  let dataLine = 0;
  let unparsed = 0;
  const events = sseReader((value: JsonObject) => {
    unparsed = 0;
    if (value.type !== 'unreadable') entries.push({ value, line: dataLine });
    else if (value.data !== '[DONE]') addBroken(broken, dataLine);
  });
  return {
    read(lines) {
      for (const text of lines) {
        line++;
        // Terminals and chat tools swallow the blank lines between events.
        if (/^(?:event:|data: ?(?:\{"|\[DONE))/.test(text)) events.end();
        if (text.startsWith('data:')) {
          dataLine = line;
          checkText(text.slice('data:'.length), line);
          // An event that goes on over many lines is joined out of our sight.
          checkCount('characters in an event of several lines', unparsed && unparsed + text.length, line);
          unparsed += text.length;
        }
        if (!text.startsWith('{')) events.feed(`${text}\n`);
        else {
          // A request, or an error body, between two streams.
          events.end();
          const value = parseLine(text, file.note, line);
          if (value) entries.push({ value, line });
          else addBroken(broken, line);
        }
      }
      return entries.splice(0);
    },
    end() {
      events.end();
      noteBroken(broken, file.omit);
      return entries;
    },
  };
}

const addBroken = (lines: number[], line: number): void =>
  checkCount('broken lines, or pieces of data amid other text', lines.push(line));

function noteBroken(lines: readonly number[], note: Notes['note']): void {
  if (lines.length === 0) return;
  const more = lines.length - BROKEN_LINES_NAMED;
  const named = lines.slice(0, BROKEN_LINES_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '');
  note(`Skipped ${lines.length === 1 ? 'line' : 'lines'} ${named}: not valid JSON.`);
}
