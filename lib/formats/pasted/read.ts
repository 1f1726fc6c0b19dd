import { messageOf } from '@/lib/protocol/failure';
import { asList, asObject, isObject, objectOf, parseJson, sameJson, type Json } from '@/lib/protocol/json';
import { holdsConversation } from '../evidence';
import type { Entry, Reading } from '../importer';
import { Aside, checkCount, checkText, MB, NotATrace, parseWithinLimits, Unreadable } from '../limits';
import { withoutNonFinite } from '../non-finite';
import { extentsIn } from './extents';
import { attempt, CodeError, SDK_CALL, type Language, type SdkCall } from './language';

type Note = (text: string) => void;

/** Part of the pasted text, and the line on which it starts. */
interface Passage {
  readonly text: string;
  readonly line: number;
}

/** The parsers for code build a tree many times the size of its text. */
const MAX_CODE_LENGTH = 20 * MB;
const PIECES = 'broken lines, or pieces of data amid other text';
const COLOUR_CODE = new RegExp(`${String.fromCharCode(27)}\\[[\\d;]*m`, 'g');
/** As Node prints one. Only its class says who speaks. */
const PRINTED_LANGCHAIN_MESSAGE = /^ *((?:Human|AI|System|Tool)Message(?:Chunk)?) \{$/gm;
const JSON_IN_REPR = /^([^\n{']{0,200}?)(b?)'(\[?\{".*[\]}])'$/gm;
const FENCE = /^([ \t>]*)(`{3,}|~{3,}(?!~))[^`\n]*\n([^]*?)(?:^[ \t>]*\2|(?![^]))/gm;
const YAML = /^(?:(?:http_)?interactions|when|messages):[ \t]*(?:\[\])?$/m;
/** Up to the command: a prompt, an assignment or `$(`, but nothing that would put it inside a string. */
const CURL =
  /^(?:[^\n'"{]{0,200}?(?:[\s$%>#(`|;&]|"\$\())?(?=curl(?:\.exe)?[ \t]+(?:[-"'^$\\]|[\w.-]+[:/.]))/m;
const CURL_DATA = /\s(?:-d|--data|--json)/;
/** The code that a traceback quotes is not data. */
const TRACEBACK_FRAME = /^ {2}File ".*", line \d+.*(?:\n {4}.*)*/gm;
const TRACE_WORDS = /\b(?:role|messages|content|text|model|request|response|tool_\w+|input_schema)\b/;
const SSE_DATA = /^(?:event: ?\S+\n+)?data: ?(\{[^\n]*)/gm;
const PYTHON_START = /^[[{\s]*(?:'|[A-Z]\w*\()/;

const loadJavaScript = async (): Promise<Language> => (await import('./javascript')).javascript;
const loadPython = async (): Promise<Language> => (await import('./python')).python;

/**
 * The values in a text that is not plain JSON: code, a dump, a log, a command, YAML or prose around any of them.
 * A part that cannot be read is given as its error, and there is always one or the other.
 */
export async function readPasted(text: string, note: Note): Promise<Reading[]> {
  const readings = await findIn(
    {
      text: text
        .replaceAll('\r\n', '\n')
        .replace(COLOUR_CODE, '')
        .replace(PRINTED_LANGCHAIN_MESSAGE, '{ "type": "$1",')
        .replace(TRACEBACK_FRAME, (frame) => frame.replace(/.+/g, '')),
      line: 1,
    },
    note,
  );
  if (readings.length > 0) return readings;
  const nothing =
    'No JSON, Python or JavaScript data, curl command, stream or cassette was found in it. Text must be UTF-8, or UTF-16 with its byte order mark.';
  return [text.trim() ? new NotATrace(nothing) : new Unreadable('It is empty.')];
}

async function findIn(passage: Passage, note: Note): Promise<Reading[]> {
  const { text, line } = passage;
  const value = parseWithinLimits(text);
  if (typeof value === 'string') return findIn({ text: value, line }, note);
  if (value !== undefined) return [{ value, line }];

  const lineAt = lineCounter(passage);
  const startsWithData = /^\s*(?:\{|\[\s*\{)/.test(text);
  const fenced: Reading[] = [];
  // Cassettes and streams hold fences of their own, inside their strings.
  if (!startsWithData && YAML.test(text) && !/^(?:```|~~~)/m.test(text)) {
    return (await import('./yaml')).readYaml(text).map((document) => ({ value: document }));
  }
  for (const { 1: margin = '', 3: body = '', index } of startsWithData ? [] : text.matchAll(FENCE)) {
    checkCount(PIECES, fenced.length);
    const inner = body
      .split('\n')
      .map((row) => (row.startsWith(margin) ? row.slice(margin.length) : row))
      .join('\n');
    for (const reading of await findIn({ text: inner, line: lineAt(index) + 1 }, note)) fenced.push(reading);
  }
  if (fenced.length > 0) {
    // Where the fences hold only an error, its request may stand outside them.
    const holdsTrace = (reading: Reading): boolean =>
      reading instanceof Unreadable ? !(reading instanceof Aside) : holdsConversation(reading.value);
    if (fenced.some(holdsTrace)) return fenced;
    const outside = text.replace(FENCE, (fence) => fence.replace(/.+/g, ''));
    return [...fenced, ...(await findIn({ text: outside, line }, note))];
  }

  if (text.search(SSE_DATA) >= 0) return aroundStreams(passage, note);
  if (!startsWithData && text.length < MAX_CODE_LENGTH) {
    if (CURL.test(text) && CURL_DATA.test(text)) return commandsIn(passage, note);
    const calls = SDK_CALL.test(text) ? await callsIn(passage, note) : [];
    if (calls.length > 0) return calls;
  }
  return literalsIn({ text: text.replace(JSON_IN_REPR, unquoteRepr), line }, note);
}

/** Python prints a body's bytes or text with each backslash doubled. Without a sign of that, the quotes are a shell's. */
function unquoteRepr(whole: string, before: string, prefix: string, inner: string): string {
  if (!prefix && (inner.includes("'\\''") || parseWithinLimits(inner) !== undefined)) return whole;
  const json = inner.replace(
    /\\([\\'])|(?:\\x[\da-f]{2})+/g,
    (found, escaped?: string) => escaped ?? textOfBytes(found),
  );
  return parseWithinLimits(json) === undefined ? whole : before + json;
}

const textOfBytes = (escapes: string): string =>
  new TextDecoder().decode(Uint8Array.from(escapes.split('\\x').slice(1), (hex) => parseInt(hex, 16)));

/** A terminal holds streams with their requests between them. */
async function aroundStreams(passage: Passage, note: Note): Promise<Reading[]> {
  const lineAt = lineCounter(passage);
  const readings: Reading[][] = [];
  let end = 0;
  const readUpTo = async (offset?: number): Promise<void> => {
    const text = passage.text.slice(end, offset);
    if (text.trim()) readings.push(await findIn({ text, line: lineAt(end) }, note));
  };
  for (const { 0: field, 1: data = '', index } of passage.text.matchAll(SSE_DATA)) {
    checkCount(PIECES, readings.length);
    await readUpTo(index);
    end = index + field.length;
    const [value, line] = [parseWithinLimits(data), lineAt(end)];
    readings.push([value ? { value, line } : new Unreadable('This event is cut off or broken.', line)]);
  }
  await readUpTo();
  return readings.flat();
}

/** Counts on from the last offset asked for, so that a whole text costs one pass. */
function lineCounter({ text, line }: Passage): (offset: number) => number {
  let [counted, current] = [0, line];
  return (offset) => {
    if (offset < counted) [counted, current] = [0, line];
    for (; counted < offset; counted++) if (text.charCodeAt(counted) === 10) current++;
    return current;
  };
}

/** Tries each language, the likelier first. Of their errors, the one that got further says more. */
async function inEither<Value>(
  pythonFirst: boolean,
  read: (language: Language) => Value,
): Promise<Value | CodeError> {
  const [one, other] = pythonFirst ? [loadPython, loadJavaScript] : [loadJavaScript, loadPython];
  const likely = await one().then((language) => attempt(() => read(language)));
  if (!(likely instanceof CodeError)) return likely;
  const unlikely = await other().then((language) => attempt(() => read(language)));
  return unlikely instanceof CodeError && unlikely.offset <= likely.offset ? likely : unlikely;
}

async function literalsIn(passage: Passage, note: Note): Promise<Reading[]> {
  const { text } = passage;
  const lineAt = lineCounter(passage);
  const readings: Reading[] = [];
  const read = (code: string): Promise<Json | CodeError> => literalOf(withoutNonFinite(code, note));
  let isInsideBroken = false;
  for (const { start, end, error, isPiece, isRemnant, wholePart } of extentsIn(text)) {
    checkCount(PIECES, readings.length);
    // One error says it for all the pieces of a broken value.
    if (isPiece && isInsideBroken) continue;
    const code =
      text[start - 1] === "'" ? text.slice(start, end).replaceAll("'\\''", "'") : text.slice(start, end);
    // After whole records, half of one would only mislead.
    const part =
      wholePart && readings.every((reading) => reading instanceof Aside) ? await read(wholePart) : undefined;
    if (part && !(part instanceof CodeError))
      readings.push({ ...unwrapDebugLine(part), line: lineAt(start) });
    const value = error ?? (await read(code));
    // A piece may show what it is part of only by the keys before it.
    const lead = isPiece ? text.slice(Math.max(0, start - 40), start) : '';
    const isOfTrace = value instanceof CodeError && (isRemnant === true || TRACE_WORDS.test(lead + code));
    isInsideBroken = isOfTrace && error !== undefined;
    if (value instanceof CodeError) {
      const Fault = isOfTrace || part ? Unreadable : Aside;
      readings.push(new Fault(value.message, lineAt(value.offset + (error ? 0 : start))));
    } else readings.push({ ...unwrapDebugLine(value), line: lineAt(start) });
  }
  return readings;
}

async function literalOf(code: string): Promise<Json | CodeError> {
  checkText(code);
  try {
    return parseJson(code);
  } catch (error) {
    if (code.length < MAX_CODE_LENGTH)
      return inEither(PYTHON_START.test(code), (language) => language.literal(code));
    const offset = Number(/position (\d+)/.exec(messageOf(error))?.[1] ?? 0);
    return new CodeError(
      `This is not valid JSON, and other forms may have only ${MAX_CODE_LENGTH / MB} MB.`,
      offset,
    );
  }
}

/** With `ANTHROPIC_LOG=debug`, the SDKs print each request's options. */
function unwrapDebugLine(value: Json): Entry {
  const { json_data, extra_json, options, headers, url } = asObject(value);
  const body = json_data ?? asObject(options).body;
  if (url === undefined || !isObject(body)) return { value };
  return { value: { ...body, ...asObject(extra_json) }, headers: asObject(headers) };
}

async function commandsIn(passage: Passage, note: Note): Promise<Reading[]> {
  const { readCurl } = await import('./curl');
  const readings: Reading[] = [];
  let { line } = passage;
  for (const text of passage.text.split(CURL)) {
    const { body = '', headers, length = 0 } = text.startsWith('curl') ? readCurl(text) : {};
    const value = parseWithinLimits(body);
    // Some loggers print a command that no shell could run, with a Python dict between its quotes.
    const found = value === undefined ? await literalsIn({ text, line }, note) : [{ value, line }];
    for (const [at, reading] of found.entries()) {
      readings.push(at > 0 || reading instanceof Unreadable ? reading : { ...reading, headers });
    }
    const lineAt = lineCounter({ text, line });
    const output =
      value === undefined ? [] : await literalsIn({ text: text.slice(length), line: lineAt(length) }, note);
    // Where the command has lost its backslashes, its body seems to come after it.
    for (const reading of output)
      if (reading instanceof Unreadable || !sameJson(reading.value, value)) readings.push(reading);
    if (found.length === 0 && body.startsWith('@')) {
      readings.push(
        new Unreadable(`The command takes its body from the file ${body.slice(1)}. Open that file.`, line),
      );
    }
    line = lineAt(text.length);
  }
  return readings;
}

async function callsIn({ text, line }: Passage, note: Note): Promise<Reading[]> {
  const margin = /^[ \t]*(?=\S)/m.exec(text)?.[0] ?? '';
  const code = text.replaceAll(new RegExp(`^${margin}`, 'gm'), '');
  const lineAt = lineCounter({ text: code, line });
  const calls = await inEither(!/\(\s*\{/.test(code), (language) => language.sdkCalls(code));
  // The call may be only mentioned, as in a traceback above a dump.
  if (calls instanceof CodeError) {
    const call = text.slice(SDK_CALL.exec(text)?.index);
    return /^[^(]*\(\s*(?:\{|\w+=)/.test(call) && !/^Traceback/m.test(text)
      ? [new Unreadable(calls.message, lineAt(calls.offset))]
      : [];
  }
  return calls.map((call) => requestOfCall(call, lineAt, note));
}

/** Sets the SDK's own options apart from the body. */
function requestOfCall({ args, offset }: SdkCall, lineAt: (offset: number) => number, note: Note): Reading {
  const known: [string, Json | undefined][] = [];
  for (const [name, value] of args) {
    if (!(value instanceof CodeError)) known.push([name, value]);
    else if (name === 'messages') return new Unreadable(value.message, lineAt(value.offset));
    else note(`Left out \`${name}\`. Line ${lineAt(value.offset)}: ${value.message}`);
  }
  const { betas, extra_headers, extra_body, extra_query, timeout, max_iterations, ...body } = objectOf(known);
  return {
    value: { ...body, ...asObject(extra_body) },
    headers: { 'anthropic-beta': asList(betas), ...asObject(extra_headers) },
    line: lineAt(offset),
  };
}
