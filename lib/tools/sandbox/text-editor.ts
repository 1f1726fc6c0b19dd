import { typeOf } from '@/lib/protocol/blocks';
import { asList, asNumber, asObject, type Json } from '@/lib/protocol/json';
import { clipped } from '@/lib/tools/clip';
import type { ResultSource } from '@/lib/tools/source';
import { isEntry } from './entries';
import { sandboxed, type Execution } from './executor';
import { checkCommand, create, imageAt, insert, replaceOnce, view } from './file-commands';
import type { FileSystem } from './file-system';

type Edit =
  | { command: 'create'; file_text: string }
  | { command: 'str_replace'; old_str: string; new_str?: string | null }
  | { command: 'insert'; insert_line: number; insert_text: string };

type Command = { path: string } & (
  Edit | { command: 'view'; view_range?: number[] | null } | { command: 'undo_edit' }
);

const COMMANDS = ['view', 'create', 'str_replace', 'insert'];
const FIRST_WITHOUT_UNDO = 'text_editor_20250429';
const UNDO_DEPTH = 10;

export function textEditorSource(definition: Json): ResultSource {
  const hasUndo = typeOf(definition) < FIRST_WITHOUT_UNDO;
  const maxCharacters = asNumber(asObject(definition).max_characters);

  return sandboxed((given, files, state) => {
    // Models trained on the earlier versions send the text to insert as `new_str`.
    const input: Json = { insert_text: asObject(given).new_str ?? null, ...asObject(given) };
    checkCommand(input, hasUndo ? [...COMMANDS, 'undo_edit'] : COMMANDS);
    const command = input as Command;
    const path = files.resolve(command.path);
    if (command.command === 'view') return show(files, path, command.view_range, maxCharacters);

    // Each item is the file before an edit, or null where the edit created it.
    const undoKey = `undo:${path}`;
    const earlier = asList(state[undoKey]);
    if (command.command === 'undo_edit') {
      return { content: restore(files, path, earlier.at(-1)), changes: { [undoKey]: earlier.slice(0, -1) } };
    }
    const history = [...earlier, files.entries.get(path) ?? null].slice(-UNDO_DEPTH);
    return { content: edit(files, path, command), changes: hasUndo ? { [undoKey]: history } : {} };
  });
}

function show(files: FileSystem, path: string, range: number[] | null | undefined, limit: number): Execution {
  const image = imageAt(files, path);
  if (image) return { content: [image] };
  const text = view(files, path, range);
  return { content: limit > 0 ? clipped(text, limit) : text };
}

function edit(files: FileSystem, path: string, input: Edit): string {
  switch (input.command) {
    case 'create':
      return create(files, path, input.file_text);
    case 'str_replace':
      return `The file ${path} has been edited.\n${replaceOnce(files, path, input.old_str, input.new_str ?? '')}`;
    case 'insert':
      return insert(files, path, input.insert_line, input.insert_text);
  }
}

function restore(files: FileSystem, path: string, before: Json | undefined): string {
  if (before === undefined) throw new Error(`No edit history found for ${path}.`);
  if (isEntry(before) && (before.type === 'text' || before.type === 'binary')) files.write(path, before);
  else files.remove(path);
  return `Last edit to ${path} undone successfully.`;
}
