// The work on a suite's text, as plain data in and out, so that the page can hand it to a worker.
import type { ToolEntry } from '@/lib/conversation/setup';
import { Unreadable } from '@/lib/formats/limits';
import type { JsonObject } from '@/lib/protocol/json';
import { rewrite } from './edit';
import type { SuiteFile } from './file';
import { checkSuite, type CheckedSuite, type LoadTools } from './read';
import type { SuiteLink } from './saved';

export interface SuiteJob {
  readonly text: string;
  /** What the text is first changed to say. */
  readonly after?: SuiteFile;
  /** Only a suite that the command line named has these, so no other can reach a file or a module. */
  readonly named?: SuiteLink['tools'];
  readonly fromMcp: readonly ToolEntry[];
}

/** An error loses its own fields on the way from a worker. */
export type SuiteOutcome =
  | { readonly text: string; readonly checked: CheckedSuite }
  | { readonly problem: Pick<Unreadable, 'reason' | 'line'> };

export async function doSuiteJob({ text: before, after, named, fromMcp }: SuiteJob): Promise<SuiteOutcome> {
  const loadNamed: LoadTools = (path) => {
    const tools =
      new Map(named).get(path) ?? 'Save the suite first, since only the text on disk can name other files.';
    return typeof tools === 'string' ? Promise.reject(new Error(tools)) : Promise.resolve(tools);
  };
  try {
    const text = after ? rewrite(before, () => after as unknown as JsonObject) : before;
    return { text, checked: await checkSuite(text, named && loadNamed, fromMcp) };
  } catch (error) {
    if (error instanceof Unreadable) return { problem: { reason: error.reason, line: error.line } };
    throw error;
  }
}
