import { checkAhead } from '@/lib/contract/ahead';
import { isApiError } from '@/lib/contract/api-error';
import { applyUpdate } from '@/lib/conversation/builder';
import { branchOf, isTrace, type Conversation } from '@/lib/conversation/conversation';
import { isToolList } from '@/lib/formats/partial';
import type { Input } from '@/lib/formats/stream';
import { START_BYTES, startsLesson } from '@/lib/lessons/detect';
import { importInWorker } from '@/lib/platform/import-browser';
import { messageOf } from '@/lib/protocol/failure';
import { isSuite } from '@/lib/suites/detect';
import { asTraceFile, inputsOf, type FileGroup, type TraceFile } from '@/lib/traces/files';
import { fileNameOf } from '@/lib/util/file-name';
import { inSlices, nextPaint } from '@/lib/util/next-task';
import { explainError } from '../findings/explain';
import { goToFirstError } from '../findings/watch';
import { LISTED_KEY, PASTE_BOX_LIMIT, sourceFiles, useImport } from './state';
import { folderNameOf, listFolder } from './listing';
import { areNamed, noteOrigin, savedFrom } from './origin';
import { Preview } from './preview';
import { groupsOf } from './served';
import { requestLinkedLesson } from '../lesson/request';
import { openConversation, openSaved } from '../library';
import { library } from '../saving';
import { pairAhead } from '../long-history';
import { notify, notifyError } from '../notices';
import { inPlace, isEngaged, offerPage } from '../place';
import { showTraces, useTraces } from '../traces';
import { closeDialog, openDialog, showPane, showView, useUi } from '../ui';
import type { Selection } from '../workbench';

export const PASTED = 'the pasted text';

/** A trace is read from its start. What was made or continued in Loopstep goes on where it stands. */
export const startOf = (conversation: Conversation): Selection | undefined =>
  isTrace(conversation) && branchOf(conversation).head !== null ? { message: 0 } : undefined;

function labelOf(inputs: readonly Pick<Input, 'name'>[]): string {
  if (inputs.length === 0) return 'the files';
  return inputs.length === 1 ? fileNameOf(inputs[0]?.name ?? '') : `${inputs.length} files`;
}

/** Each move of the progress bar costs a frame. */
const REPORT_EVERY_MS = 200;

/** The import under way, until it has put the screen back. */
let running: Promise<unknown> = Promise.resolve();

/** Takes the place of any reading that is under way. Gives `undefined` where it is cancelled in its turn. */
export function withProgress<Result>(
  label: string,
  work: (signal: AbortSignal, report: (progress: number) => void) => Promise<Result>,
): Promise<Result | undefined> {
  useImport.getState().reading?.cancel();
  const controller = new AbortController();
  const { signal } = controller;
  let reportedAt = -Infinity;
  const report = (progress: number): void => {
    if (performance.now() - reportedAt < REPORT_EVERY_MS) return;
    reportedAt = performance.now();
    useImport.setState({
      reading: { label, progress, cancel: () => controller.abort() },
      failure: undefined,
    });
  };
  const reading = running.then(async () => {
    report(0);
    try {
      return await work(signal, report);
    } catch (error) {
      if (signal.aborted) return undefined;
      throw error;
    } finally {
      useImport.setState({ reading: undefined });
    }
  });
  running = reading.catch(() => undefined);
  return reading;
}

/** Files that make one trace are opened. More go to the Traces view, unless only one conversation turns up there. */
export async function openOrList(pending: Promise<readonly (Input | TraceFile)[]>): Promise<void> {
  const groups = await withProgress('the files', async (signal) => {
    const found = await groupsOf((await pending).map((file) => ('blob' in file ? asTraceFile(file) : file)));
    signal.throwIfAborted();
    return found;
  });
  if (!groups) return;
  const files = groups.flat();
  const [only, other] = await pending;
  if (only && !other && 'blob' in only && (await isSuite(only))) {
    await (await import('../suite/editing')).openSuiteFile(only);
    return closeDialog();
  }
  if (await areLessons(files)) {
    await openLessons(await inputsOf(files));
    return;
  }
  if (groups.length > 1) {
    await showFolder(groups);
    const { folder } = useTraces.getState();
    const isSingle =
      folder?.files[0] === files[0] && folder?.done === groups.length && folder.rows.length === 1;
    if (!isSingle || useUi.getState().view !== 'traces' || folder.opened.size > 0) return;
    useTraces.setState({ folder: undefined, shown: 'saved' });
  }
  await readAndOpen(files);
}

/** Lists files in the Traces view without going there. */
export async function listAgain(files: readonly TraceFile[]): Promise<void> {
  const groups = await groupsOf(files);
  if (useTraces.getState().folder) return;
  const listing = listFolder(labelOfFolder(files), groups);
  showTraces('folder');
  await listing;
}

const labelOfFolder = (files: readonly TraceFile[]): string =>
  (files.length > 1 && folderNameOf(files)) || labelOf(files);

async function showFolder(groups: readonly FileGroup[], firstId?: string): Promise<void> {
  const files = groups.flat();
  if (areNamed(files)) sessionStorage.setItem(LISTED_KEY, files[0]?.name ?? '');
  const label = labelOfFolder(files);
  const listing = listFolder(label, groups, firstId);
  useTraces.setState({ shown: 'folder', filter: {}, visited: undefined });
  await offerPage(`The conversations in ${label} are listed.`, () => {
    closeDialog();
    showView('traces');
  });
  await listing;
}

/** Reads files as one trace, and shows its first conversation as it arrives. That is saved only once it is whole. */
export function readAndOpen(files: readonly TraceFile[], isAfresh = false): Promise<boolean | undefined> {
  return withProgress(labelOf(files), (signal, report) => run(files, isAfresh, signal, report));
}

export async function readAndOpenText(text: string): Promise<void> {
  if (requestLinkedLesson(text)) {
    useImport.setState({ text: '', failure: undefined });
    return closeDialog();
  }
  if (isApiError(text)) {
    useImport.setState({ text: '', failure: undefined });
    return explainError(text);
  }
  const input = { name: PASTED, blob: new Blob([text]) };
  const opened = await (startsLesson(PASTED, text.slice(0, START_BYTES))
    ? openLessons([input])
    : readAndOpen([asTraceFile(input)]));
  if (opened) useImport.setState({ text: '' });
}

/** A file that cannot be read is left to the import, which says so. */
async function areLessons(files: readonly TraceFile[]): Promise<boolean> {
  for (const file of files)
    if (!startsLesson(file.name, await file.start(START_BYTES).catch(() => ''))) return false;
  return files.length > 0;
}

function openLessons(inputs: readonly Input[]): Promise<boolean | undefined> {
  return withProgress(labelOf(inputs), async (signal) => {
    try {
      await (await import('../lesson/own')).openLessons(inputs, signal);
      closeDialog();
      return true;
    } catch (error) {
      if (!signal.aborted) await explainFailure(error, inputs);
      return false;
    }
  });
}

async function run(
  files: readonly TraceFile[],
  isAfresh: boolean,
  signal: AbortSignal,
  report: (progress: number) => void,
): Promise<boolean> {
  let first: Conversation | undefined;
  let checked: Conversation | undefined;
  let hasSeveral = false;
  let preview: Preview | undefined;
  let inputs: readonly Input[] = [];
  try {
    inputs = await inputsOf(files);
    if (!isAfresh && (await openKnown(inputs, signal))) return true;
    signal.throwIfAborted();
    const byName = new Map<string | undefined, Input>(inputs.map((input) => [input.name, input]));
    for await (const { updates, progress, whole } of importInWorker(inputs, signal)) {
      for (const update of updates) {
        const { id } = update.header;
        if (first && id !== first.id) {
          hasSeveral = true;
          continue;
        }
        first = applyUpdate(first, update);
        const source = inputs.length === 1 ? inputs[0] : byName.get(update.file);
        if (source && source.name !== PASTED) sourceFiles.set(id, source);
      }
      report(progress);
      if (!first || !whole || (first.tree.nodes.length === 0 && progress < 1)) continue;
      // Pasted tools are for the open conversation. A file of them opens by itself, and changes nothing.
      if (isToolList(first) && inputs[0]?.name === PASTED) {
        await addAsTools(await inputs[0].blob.text());
        return true;
      }
      if (!preview) preview = await startPreview(first);
      else if (progress === 1 || hasGrownEnough(first, checked)) {
        // While the worker reads on, so that little is left to do at the end.
        await inSlices(checkAhead(first, checked));
        signal.throwIfAborted();
        checked = first;
        if (progress < 1) preview.grow(first);
      }
    }
    if (first) await finish(first, preview, inputs, hasSeveral);
    return true;
  } catch (error) {
    await preview?.cancel();
    if (!signal.aborted) await explainFailure(error, inputs);
    return false;
  }
}

/** Each check ahead goes over the whole history, so one for every parcel would take time in the square of its length. */
const hasGrownEnough = ({ tree }: Conversation, checked?: Conversation): boolean =>
  tree.nodes.length >= 1.2 * (checked?.tree.nodes.length ?? 0);

/** Goes back to what these very files were saved as. False where they have to be read. */
async function openKnown(inputs: readonly Input[], signal: AbortSignal): Promise<boolean> {
  const [known] = (await savedFrom(inputs)).values();
  if (!known || signal.aborted) return false;
  const files = inputs.map(asTraceFile) as FileGroup;
  if (!known.origin.isAlone) {
    void showFolder([files]);
    return true;
  }
  try {
    const conversation = await library.load(known.id);
    if (!conversation || signal.aborted) return false;
    if (inputs[0] && inputs.length === 1) sourceFiles.set(known.id, inputs[0]);
    // Going to the first error might leave the branch that the user was working on.
    const isUntouched = known.revision === 1;
    await offerPage(`Finished reading ${labelOf(inputs)}.`, () =>
      isUntouched ? openFinished(conversation) : openSaved(known.id, startOf(conversation)),
    );
  } catch {
    // The saved one is damaged, and the file is not.
    return false;
  }
  const action = { label: 'Open a fresh copy', run: () => void readAndOpen(files, true).catch(notifyError) };
  notify(`Nothing has changed in ${labelOf(inputs)}, so this is the conversation that you had.`, { action });
  return true;
}

async function addAsTools(text: string): Promise<void> {
  const [pasted, { readTools }, { addPastedTools }] = await inPlace(
    Promise.all([
      import('@/lib/formats/pasted/values').then(({ pastedValues }) => pastedValues(text)),
      import('@/lib/authoring/pasted-tools'),
      import('../tools'),
    ]),
  );
  addPastedTools(readTools(pasted));
  useImport.setState({ text: '' });
  if (!isEngaged()) closeDialog();
  showPane('setup');
}

/** An API error is no trace, but it can be explained. */
async function explainFailure(error: unknown, inputs: readonly Input[]): Promise<void> {
  const [only, other] = inputs;
  const text = only && !other && only.blob.size <= PASTE_BOX_LIMIT ? await only.blob.text() : '';
  if (text && isApiError(text)) {
    useImport.setState({ text: '' });
    return explainError(text);
  }
  useImport.setState({ failure: { label: labelOf(inputs), message: messageOf(error) } });
  void offerPage(`Could not open ${labelOf(inputs)}.`, () => openDialog('open'));
}

async function startPreview(start: Conversation): Promise<Preview | undefined> {
  await pairAhead(start);
  if (isEngaged()) return undefined;
  closeDialog();
  showPane(isToolList(start) ? 'setup' : 'loop');
  const preview = new Preview(start, startOf(start));
  await nextPaint();
  return preview;
}

async function finish(
  first: Conversation,
  preview: Preview | undefined,
  inputs: readonly Input[],
  hasSeveral: boolean,
): Promise<void> {
  noteOrigin(inputs, new Map([[0, first.id]]), !hasSeveral);
  if (preview) preview.finish(first);
  else void library.save(first);
  if (preview?.isOpen) await goToFirstError(first);
  if (hasSeveral) void showFolder([inputs.map(asTraceFile) as FileGroup], first.id);
  else if (!preview) await offerPage(`Finished reading ${labelOf(inputs)}.`, () => openFinished(first));
}

/** It may have been opened from the library, and changed, since it was offered. */
async function openFinished(conversation: Conversation): Promise<void> {
  const selection = startOf(conversation);
  if (!(await openSaved(conversation.id, selection))) openConversation(conversation, { selection });
  closeDialog();
  await goToFirstError(conversation);
}
