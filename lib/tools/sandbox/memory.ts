import { betaMemoryTool, type MemoryToolHandlers } from '@anthropic-ai/sdk/helpers/beta/memory';
import type { BetaImageBlockParam } from '@anthropic-ai/sdk/resources/beta/messages';
import type { Json } from '@/lib/protocol/json';
import { sandboxed } from './executor';
import { checkCommand, create, imageAt, insert, replaceOnce, view } from './file-commands';
import type { FileSystem } from './file-system';
import { isWithin, MEMORIES } from './paths';

export const memorySource = sandboxed(async (input, files) => {
  const handlers = handlersFor(files);
  checkCommand(input, Object.keys(handlers));
  const tool = betaMemoryTool(handlers);
  return { content: (await tool.run(tool.parse(input))) as Json };
});

function handlersFor(files: FileSystem): MemoryToolHandlers {
  /** Links are followed first, since bash can make one that leads out. */
  const inside = (path: string, keepLink?: boolean): string => {
    const resolved = files.resolve(path, keepLink);
    if (!isWithin(resolved, MEMORIES)) throw new Error(`Error: The path ${path} is outside ${MEMORIES}`);
    return resolved;
  };
  const removable = (path: string): string => {
    const resolved = inside(path, true);
    if (resolved === MEMORIES) throw new Error(`Error: ${MEMORIES} itself cannot be deleted or renamed`);
    if (!files.entries.has(resolved)) throw new Error(`Error: The path ${path} does not exist`);
    return resolved;
  };

  return {
    view({ path, view_range }) {
      const image = imageAt(files, inside(path));
      return image ? [image as unknown as BetaImageBlockParam] : view(files, inside(path), view_range);
    },
    create: ({ path, file_text }) => create(files, inside(path), file_text),
    str_replace: ({ path, old_str, new_str }) =>
      `The memory file has been edited.\n${replaceOnce(files, inside(path), old_str, new_str ?? '')}`,
    insert: ({ path, insert_line, insert_text }) => insert(files, inside(path), insert_line, insert_text),
    delete({ path }) {
      files.remove(removable(path));
      return `Successfully deleted ${path}`;
    },
    rename({ old_path, new_path }) {
      const [from, to] = [removable(old_path), inside(new_path, true)];
      if (files.entries.has(to)) throw new Error(`Error: The destination ${new_path} already exists`);
      files.move(from, to);
      return `Successfully renamed ${old_path} to ${new_path}`;
    },
  };
}
