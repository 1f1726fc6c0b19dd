// What the page and the local server agree on about the suites that the command line named.
import type { ToolEntry } from '@/lib/conversation/setup';

/**
 * GET gives their paths. Under an index, GET gives that one's `SuiteOnDisk`, or `null` if its stamp is still that of
 * `?since=`, and PUT takes `{ text, replaces }` and writes the text only if the file still holds `replaces`.
 */
export const SUITES_PATH = '/api/suites';

/** By the path that the suite gives: the tools of that file or module, or why it has none. */
export type NamedTools = readonly (readonly [path: string, tools: readonly ToolEntry[] | string])[];

export interface SuiteOnDisk {
  readonly text: string;
  readonly tools: NamedTools;
  /** Differs once the suite, or a file that it names, has changed. */
  readonly stamp: string;
}
