import type { Input } from '@/lib/formats/stream';
import { FILES_PATH } from '@/lib/local-api/server';
import { fetchLocal, useLocalServer } from '../local-server';
import { notifyError } from '../notices';
import { disengage } from '../place';
import { PASTE_BOX_LIMIT, useImport } from './state';

export * from './state';

const reader = (): Promise<typeof import('./reader')> => import('./reader');

/** Call it when an import looks likely. */
export function expectImport(): void {
  reader().then(
    ({ prepareImport }) => prepareImport(),
    () => undefined,
  );
}

export function openFiles(inputs: readonly Input[] | Promise<readonly Input[]>): void {
  disengage();
  reader()
    .then(({ readAndOpen }) => readAndOpen(Promise.resolve(inputs)))
    .catch(notifyError);
}

export function openText(text: string): void {
  disengage();
  useImport.setState({ text: text.length <= PASTE_BOX_LIMIT ? text : '' });
  reader()
    .then(({ readAndOpenText }) => readAndOpenText(text))
    .catch(notifyError);
}

/** Opens the files that the command line named, if any. */
export function openNamedFiles(): void {
  const server = useLocalServer.getState();
  if (server.status !== 'connected' || server.info.files.length === 0) return;
  expectImport();
  const fetchFile = async (name: string, index: number): Promise<Input> => {
    const response = await fetchLocal(`${FILES_PATH}/${index}`);
    if (!response.ok) throw new Error(`The local server could not read ${name}.`);
    return { name, blob: await response.blob() };
  };
  openFiles(Promise.all(server.info.files.map(fetchFile)));
}
