import type { ToolResult } from '@/lib/conversation/result-source';
import type { StateChanges, ToolState } from '@/lib/conversation/tree';
import { messageOf } from '@/lib/protocol/failure';
import type { Json } from '@/lib/protocol/json';
import { clipped } from '@/lib/tools/clip';
import { RESULT_SOURCES } from '@/lib/tools/kinds';
import type { ResultSource } from '@/lib/tools/source';
import { FileSystem } from './file-system';

const MAX_OUTPUT_CHARACTERS = 100_000;
const { producer } = RESULT_SOURCES.sandbox;

export interface Execution extends ToolResult {
  /** To the state other than the files. */
  readonly changes?: StateChanges;
}

type Executor = (
  input: Json,
  files: FileSystem,
  state: ToolState,
  signal: AbortSignal,
) => Execution | Promise<Execution>;

/** What the executor throws is the call's error result, and then nothing has changed. */
export function sandboxed(execute: Executor): ResultSource {
  return async ({ input }, state, signal) => {
    const files = new FileSystem(state);
    try {
      const { changes, content, ...output } = await execute(input, files, state, signal);
      return {
        output: {
          ...output,
          content: typeof content === 'string' ? clipped(content, MAX_OUTPUT_CHARACTERS) : content,
        },
        producer,
        changes: { ...files.changes(), ...changes },
      };
    } catch (error) {
      return {
        output: { content: clipped(messageOf(error), MAX_OUTPUT_CHARACTERS), isError: true },
        producer,
      };
    }
  };
}
