import { create } from 'zustand';
import type { Input } from '@/lib/formats/stream';

export interface ImportState {
  /** Present while files are being read. */
  readonly reading?: { readonly label: string; readonly progress: number; readonly cancel: () => void };
  /** Why the last import failed. */
  readonly failure?: { readonly label: string; readonly message: string };
  /** The paste box. It outlives the dialog, so that text which did not open is not lost. */
  readonly text: string;
}

export const useImport = create<ImportState>(() => ({ text: '' }));

/** By conversation, the file that it was read from in this visit. A file on disk costs no memory here. */
export const sourceFiles = new Map<string, Input>();

/** Tells the tab's next page that the named files were listed in Traces, by the name of the first. */
export const LISTED_KEY = 'loopstep:listed';

/** More than this would make the paste box slow. */
export const PASTE_BOX_LIMIT = 200_000;
