import { undoFileChange } from '@/lib/authoring/undo';
import { branchOf, newConversation } from '@/lib/conversation/conversation';
import { editToolState, latestToolState } from '@/lib/conversation/tool-state';
import { fileOfBytes, keyOf } from '@/lib/tools/sandbox/entries';
import { FileSystem, MAX_BYTES, TOO_LARGE } from '@/lib/tools/sandbox/file-system';
import { childOf, MEMORIES } from '@/lib/tools/sandbox/paths';
import { openConversation } from './library';
import { inPlace } from './place';
import { withUndo } from './undo';
import { currentConversation, updateConversation } from './workbench';

/** Changes the files at the end of the branch. With a `notice`, the user is offered an undo. */
function changeFiles(change: (files: FileSystem) => void, notice?: string): void {
  const files = new FileSystem(latestToolState(currentConversation()));
  change(files);
  const record = (): void =>
    updateConversation((conversation) => editToolState(conversation, files.changes()));
  if (notice) withUndo(notice, record, undoFileChange);
  else record();
}

export function writeText(path: string, text: string): void {
  changeFiles((files) => files.write(path, { type: 'text', text }));
}

/** Gives back the file's full path. A file that is already there is left as it is. */
export function createFile(name: string, folder: string): string {
  const files = new FileSystem(latestToolState(currentConversation()));
  const path = files.resolve(name.startsWith('/') ? name : childOf(folder, name));
  if (!files.entries.has(path)) writeText(path, '');
  return path;
}

export function deletePath(path: string): void {
  changeFiles((files) => files.remove(path), `Deleted ${path}.`);
}

export async function uploadFiles(uploads: readonly File[], folder: string): Promise<void> {
  if (uploads.reduce((sum, { size }) => sum + size, 0) > MAX_BYTES) throw new Error(TOO_LARGE);
  const read = await inPlace(
    Promise.all(
      uploads.map(
        async (upload) => [upload.name, fileOfBytes(new Uint8Array(await upload.arrayBuffer()))] as const,
      ),
    ),
  );
  const { entries } = new FileSystem(latestToolState(currentConversation()));
  const replaced = read.flatMap(([name]) => (entries.has(childOf(folder, name)) ? name : []));
  const loss = replaced.length > 0 ? ` Replaced ${replaced.join(', ')}.` : '';
  changeFiles((files) => {
    for (const [name, file] of read) files.write(childOf(folder, name), file);
  }, `Uploaded to ${folder}.${loss}`);
}

/** Opens a conversation with this one's set-up and these files' memories, and no messages. */
export function carryMemories(files: FileSystem): void {
  const conversation = currentConversation();
  const memories = files.tree(MEMORIES).slice(1);
  const fresh = newConversation(`${conversation.title} (remembered)`, {
    setup: branchOf(conversation).setup,
  });
  openConversation(
    editToolState(fresh, Object.fromEntries(memories.map(([path, entry]) => [keyOf(path), entry]))),
  );
}
