import { create } from 'zustand';
import type { FileGroup, TraceFile } from '@/lib/traces/files';
import type { Unread } from '@/lib/traces/described';
import type { Filter, Order, Row } from '@/lib/traces/table';

export interface TraceRow extends Row {
  /** For a saved conversation, its id. */
  readonly key: string;
  /** Where to read it again: these files, and its place among their conversations. */
  readonly source?: { readonly files: FileGroup; readonly index: number };
}

/** The summaries of many conversations, as far as they have been read. */
export interface Listing {
  readonly rows: readonly TraceRow[];
  readonly unread: readonly (Unread & { readonly name: string })[];
  /** How many of the `total` traces have been read. */
  readonly done: number;
  readonly total: number;
  /** Present while it is being read. */
  readonly stop?: () => void;
}

interface Folder extends Listing {
  readonly label: string;
  readonly files: readonly TraceFile[];
  /** By row, the id under which its conversation was opened and saved. */
  readonly opened: Map<string, string>;
}

interface TracesState {
  readonly shown: 'saved' | 'folder';
  readonly saved?: Listing;
  /** The last files that held several conversations. */
  readonly folder?: Folder;
  readonly filter: Filter;
  readonly order?: Order;
  /** The key of the row that was last opened. */
  readonly visited?: string;
}

export const useTraces = create<TracesState>(() => ({ shown: 'saved', filter: {} }));

export function filterTraces(change: Filter): void {
  useTraces.setState(({ filter }) => ({ filter: { ...filter, ...change } }));
}

export function showTraces(shown: TracesState['shown']): void {
  if (shown !== useTraces.getState().shown) useTraces.setState({ shown, filter: {} });
}
