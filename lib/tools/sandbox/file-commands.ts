// What the memory tool and the text editor have in common. The texts are those that Claude is trained on.
import { asObject, type Json, type JsonObject } from '@/lib/protocol/json';
import { isImageType, mediaTypeOf } from '@/lib/protocol/media';
import { schemaMismatches } from '@/lib/protocol/schema';
import { shortSize, sizeOf } from './entries';
import type { FileSystem } from './file-system';
import { isWithin, segmentsOf } from './paths';

const STRING = { type: 'string' };
const INTEGER = { type: 'integer' };

const inputWith = (required: JsonObject, optional: JsonObject = {}): JsonObject => ({
  properties: { ...required, ...optional },
  required: Object.keys(required),
});

const INPUTS = {
  view: inputWith(
    { path: STRING },
    { view_range: { type: ['array', 'null'], items: INTEGER, minItems: 2, maxItems: 2 } },
  ),
  create: inputWith({ path: STRING, file_text: STRING }),
  str_replace: inputWith(
    { path: STRING, old_str: { ...STRING, minLength: 1 } },
    { new_str: { type: ['string', 'null'] } },
  ),
  insert: inputWith({ path: STRING, insert_line: INTEGER, insert_text: STRING }),
  delete: inputWith({ path: STRING }),
  rename: inputWith({ old_path: STRING, new_path: STRING }),
  undo_edit: inputWith({ path: STRING }),
};

const SNIPPET_CONTEXT = 4;
const LISTING_DEPTH = 2;

/** What `view` gives for a file that is an image. */
export function imageAt(files: FileSystem, path: string): JsonObject | undefined {
  const entry = files.entries.get(path);
  if (entry?.type !== 'binary') return undefined;
  const media_type = mediaTypeOf(entry.base64);
  if (!isImageType(media_type)) return undefined;
  return { type: 'image', source: { type: 'base64', media_type, data: entry.base64 } };
}

/** Throws unless the input is one of these commands, with the fields that it needs. */
export function checkCommand(input: Json, commands: readonly string[]): void {
  const { command } = asObject(input);
  if (typeof command !== 'string' || !commands.includes(command)) {
    throw new Error(`Error: \`command\` must be one of ${commands.join(', ')}.`);
  }
  const [mismatch] = schemaMismatches(INPUTS[command as keyof typeof INPUTS], input) ?? [];
  if (mismatch) throw new Error(`Error: Invalid \`${mismatch.path || command}\`. ${mismatch.message}`);
}

export function view(files: FileSystem, path: string, range?: readonly number[] | null): string {
  if (files.entries.get(path)?.type === 'folder') return listing(files, path);
  const lines = linesOf(readText(files, path));
  const [first = 1, last = -1] = range ?? [];
  if (first < 1 || first > Math.max(lines.length, 1) || (last !== -1 && last < first)) {
    throw new Error(
      `Error: Invalid \`view_range\` parameter: [${first}, ${last}]. It should be within the range of lines of the file: [1, ${lines.length}]`,
    );
  }
  const shown = numbered(lines, first, last === -1 ? lines.length : last);
  return `Here's the content of ${path} with line numbers:\n${shown}`;
}

export function create(files: FileSystem, path: string, text: string): string {
  files.write(path, { type: 'text', text });
  return `File created successfully at: ${path}`;
}

/** Gives back the lines around the change. */
export function replaceOnce(files: FileSystem, path: string, old: string, replacement: string): string {
  const text = readText(files, path);
  const at = text.indexOf(old);
  if (at < 0) {
    throw new Error(`No replacement was performed, old_str \`${old}\` did not appear verbatim in ${path}.`);
  }
  if (text.includes(old, at + 1)) {
    throw new Error(
      `No replacement was performed. Multiple occurrences of old_str \`${old}\` in lines: ${linesWith(text, old).join(', ')}. Please ensure it is unique`,
    );
  }
  const edited = text.slice(0, at) + replacement + text.slice(at + old.length);
  files.write(path, { type: 'text', text: edited });
  const first = text.slice(0, at).split('\n').length;
  const last = first + replacement.split('\n').length - 1;
  return numbered(linesOf(edited), Math.max(first - SNIPPET_CONTEXT, 1), last + SNIPPET_CONTEXT);
}

export function insert(files: FileSystem, path: string, after: number, addition: string): string {
  const text = readText(files, path);
  const lines = linesOf(text);
  if (after < 0 || after > lines.length) {
    throw new Error(
      `Error: Invalid \`insert_line\` parameter: ${after}. It should be within the range of lines of the file: [0, ${lines.length}]`,
    );
  }
  const endsInBreak = (after === lines.length && addition.endsWith('\n')) || text.endsWith('\n');
  const edited = lines.toSpliced(after, 0, addition.replace(/\n$/, '')).join('\n');
  files.write(path, { type: 'text', text: endsInBreak ? `${edited}\n` : edited });
  return `The file ${path} has been edited.`;
}

function readText(files: FileSystem, path: string): string {
  const entry = files.entries.get(path);
  if (!entry) throw new Error(`The path ${path} does not exist. Please provide a valid path.`);
  if (entry.type !== 'text') throw new Error(`Error: The path ${path} is not a UTF-8 text file.`);
  return entry.text;
}

function listing(files: FileSystem, folder: string): string {
  const tree = files.tree(folder);
  const rows = tree.flatMap(([path, entry]) => {
    const names = segmentsOf(path.slice(folder.length));
    const isHidden = names.some((name) => name.startsWith('.') || name === 'node_modules');
    if (isHidden || names.length > LISTING_DEPTH) return [];
    const held = entry.type === 'folder' ? tree.filter(([inner]) => isWithin(inner, path)) : [];
    return `${shortSize(held.reduce((sum, [, inner]) => sum + sizeOf(inner), sizeOf(entry)))}\t${path}`;
  });
  return `Here're the files and directories up to ${LISTING_DEPTH} levels deep in ${folder}, excluding hidden items and node_modules:\n${rows.join('\n')}`;
}

const linesOf = (text: string): string[] => (text ? text.replace(/\n$/, '').split('\n') : []);

function numbered(lines: readonly string[], first: number, last: number): string {
  return lines
    .slice(first - 1, last)
    .map((line, offset) => `${String(first + offset).padStart(6)}\t${line}`)
    .join('\n');
}

/** The numbers of the lines on which `part` starts. */
function linesWith(text: string, part: string): number[] {
  const numbers: number[] = [];
  let next = text.indexOf(part);
  let end = 0;
  text.split('\n').forEach((line, index) => {
    end += line.length + 1;
    if (next < 0 || next >= end) return;
    numbers.push(index + 1);
    next = text.indexOf(part, end);
  });
  return numbers;
}
