import { create } from 'zustand';
import type { Conversation } from '@/lib/conversation/conversation';
import type { Input } from '@/lib/formats/stream';
import { FILES_PATH } from '@/lib/local-api/server';
import { fetchLocal, useLocalServer } from '../local-server';
import { notifyError } from '../notices';

export interface ImportState {
  /** Present while files are being read. */
  readonly reading?: { readonly label: string; readonly progress: number; readonly cancel: () => void };
  /** Why the last import failed. */
  readonly failure?: { readonly label: string; readonly message: string };
  /** The paste box. It outlives the dialog, so that text which did not open is not lost. */
  readonly text: string;
  /** All conversations of the last import, where it had several. Each is saved once it is opened. */
  readonly found?: {
    readonly label: string;
    readonly conversations: readonly Conversation[];
    /** By id, the file that each is from, where there were several. */
    readonly files: ReadonlyMap<string, string>;
  };
}

export const useImport = create<ImportState>(() => ({ text: '' }));

/** More than this would make the paste box slow. */
export const PASTE_BOX_LIMIT = 200_000;

const reader = (): Promise<typeof import('./reader')> => import('./reader');

/** Call it when an import looks likely. */
export function expectImport(): void {
  reader().then(
    ({ prepareImport }) => prepareImport(),
    () => undefined,
  );
}

export function openFiles(inputs: readonly Input[] | Promise<readonly Input[]>): void {
  reader()
    .then(({ readAndOpen }) => readAndOpen(Promise.resolve(inputs)))
    .catch(notifyError);
}

export function openText(text: string): void {
  useImport.setState({ text: text.length <= PASTE_BOX_LIMIT ? text : '' });
  reader()
    .then(({ readAndOpenText }) => readAndOpenText(text))
    .catch(notifyError);
}

/** Opens the files that the command line named, if any. */
export function openNamedFiles(): void {
  const server = useLocalServer.getState();
  if (server.status !== 'connected' || server.session.files.length === 0) return;
  expectImport();
  const fetchFile = async (name: string, index: number): Promise<Input> => {
    const response = await fetchLocal(`${FILES_PATH}/${index}`);
    if (!response.ok) throw new Error(`The local server could not read ${name}.`);
    return { name, blob: await response.blob() };
  };
  openFiles(Promise.all(server.session.files.map(fetchFile)));
}
