import type { Input } from '@/lib/formats/stream';
import { FILES_PATH } from '@/lib/local-api/server';
import { failureFrom } from '@/lib/protocol/failure';
import type { TraceFile } from '@/lib/traces/files';
import { plural } from '@/lib/util/count';
import { fetchLocal, HOW_TO_CONNECT, ServerLost, useLocalServer } from '../local-server';
import { notifyError } from '../notices';
import { disengage } from '../place';
import { closeDialog, useUi } from '../ui';
import { useWorkbench } from '../workbench';
import { LISTED_KEY, PASTE_BOX_LIMIT, useImport } from './state';

export * from './state';

const reader = (): Promise<typeof import('./reader')> => import('./reader');

/** Call it when an import looks likely. */
export function expectImport(): void {
  void Promise.allSettled([
    import('@/lib/platform/import-browser').then(({ prepareImport }) => prepareImport()),
    reader(),
  ]);
}

type Files = readonly (Input | TraceFile)[] | Promise<readonly Input[]>;

export const openFiles = (files: Files): void => void open(files);

function open(files: Files): Promise<void> {
  disengage();
  return reader()
    .then(({ openOrList }) => openOrList(Promise.resolve(files)))
    .catch(notifyError);
}

/** Made on any address. Mail may have wrapped it, or put it in angle brackets. */
const SHARE_LINK = /^\s*<?(?:https?:\/\/)?[^\s"'#]{0,500}#share=([\w\s-]*)>?\s*$/;

async function openLink(packed: string): Promise<void> {
  await (await import('../share')).openShared(packed);
  useImport.setState({ text: '', failure: undefined });
  if (useUi.getState().dialog === 'open') closeDialog();
}

export function openText(text: string): void {
  disengage();
  useImport.setState({ text: text.length <= PASTE_BOX_LIMIT ? text : '' });
  const [, packed] = SHARE_LINK.exec(text) ?? [];
  if (packed !== undefined) return void openLink(packed.replace(/\s/g, '')).catch(notifyError);
  reader()
    .then(({ readAndOpenText }) => readAndOpenText(text))
    .catch(notifyError);
}

let hasReadNamedFiles = false;

const CUT_SHORT_KEY = 'loopstep:cut-short';

/** Whether this tab's last page was left in the middle of `openNamedFiles`. One that crashed there does not say so. */
export function wasReadingNamedFiles(): boolean {
  try {
    return !hasReadNamedFiles && CUT_SHORT_KEY in sessionStorage;
  } catch {
    // Storage is forbidden.
    return false;
  }
}

/** Opens the files that the command line named. Undefined where there are none. */
export function openNamedFiles(): Promise<void> | undefined {
  const wasCutShort = wasReadingNamedFiles();
  sessionStorage.removeItem(CUT_SHORT_KEY);
  const files = takeNamedFiles();
  const [only, other] = files;
  if (!only && wasCutShort) notifyError(`The reading was cut short. ${HOW_TO_CONNECT}`);
  if (!only) return undefined;
  expectImport();
  // One is fetched while the reader loads, and a failure waits for that too.
  const fetched = other ? undefined : only.open().then((blob) => [{ name: only.name, blob }]);
  fetched?.catch(() => undefined);
  const markCutShort = (): void => {
    if (useImport.getState().reading || useWorkbench.getState().scratch)
      sessionStorage.setItem(CUT_SHORT_KEY, '');
  };
  addEventListener('beforeunload', markCutShort);
  return open(fetched ?? files).finally(() => removeEventListener('beforeunload', markCutShort));
}

/** A reload forgets a folder's rows, but the command still has the files that it was started with. */
export function relistNamedFiles(): void {
  const files = hasReadNamedFiles ? [] : takeNamedFiles();
  if (!files.some(({ name }) => name === sessionStorage.getItem(LISTED_KEY))) return;
  reader()
    .then(({ listAgain }) => listAgain(files))
    .catch(notifyError);
}

function takeNamedFiles(): TraceFile[] {
  const server = useLocalServer.getState();
  if (server.status !== 'connected') return [];
  hasReadNamedFiles = true;
  const { unopened } = server.info;
  if (unopened.length > 0) notifyError(`Left out ${plural(unopened.length, 'file')}. ${unopened[0]}`);
  const fileAt = (name: string, index: number): TraceFile => {
    const get = async (query = ''): Promise<Response> => {
      // This tab may since have been given the token of a server that numbers other files.
      const now = useLocalServer.getState();
      if (now.status === 'connected' && now.info.files[index] !== name)
        throw new ServerLost(`The local server was restarted with other files. Open ${name} again.`);
      const response = await fetchLocal(`${FILES_PATH}/${index}${query}`).catch(() => {
        throw new ServerLost(`The local server did not send ${name}. ${HOW_TO_CONNECT}`);
      });
      if (response.ok) return response;
      const { message } = failureFrom(await response.json());
      throw response.status === 403 ? new ServerLost(message) : new Error(message);
    };
    return {
      name,
      isServed: true,
      start: async (bytes) => (await get(`?bytes=${bytes}`)).text(),
      open: async () => (await get()).blob(),
    };
  };
  return server.info.files.map(fileAt);
}
