import { isApiError } from '@/lib/contract/api-error';
import { BRANCHES_SEARCHED } from '@/lib/contract/error-place';
import { applyUpdate } from '@/lib/conversation/builder';
import { branchOf, isTrace, type BranchId, type Conversation } from '@/lib/conversation/conversation';
import { rowAt } from '@/lib/conversation/tree';
import { isToolList } from '@/lib/formats/partial';
import type { Input } from '@/lib/formats/stream';
import { importInWorker } from '@/lib/platform/import-browser';
import { messageOf } from '@/lib/protocol/failure';
import { fileNameOf } from '@/lib/util/file-name';
import { useFindings } from '../findings';
import { explainError } from '../findings/explain';
import { showFirstError, watchFindings } from '../findings/watch';
import { PASTE_BOX_LIMIT, sourceFiles, useImport, type ImportState } from './state';
import { Preview } from './preview';
import { openConversation, openSaved } from '../library';
import { library } from '../saving';
import { pairAhead } from '../long-history';
import { inPlace, isEngaged, offerPage } from '../place';
import { closeDialog, openDialog, showPane } from '../ui';
import { currentConversation, useWorkbench, type Selection } from '../workbench';

export { prepareImport } from '@/lib/platform/import-browser';

const PASTED = 'the pasted text';

/** A trace is read from its start. What was made or continued in Loopstep goes on where it stands. */
const startOf = (conversation: Conversation): Selection | undefined =>
  isTrace(conversation) && branchOf(conversation).head !== null ? { message: 0 } : undefined;

function labelOf(inputs: readonly Input[]): string {
  if (inputs.length === 0) return 'the files';
  return inputs.length === 1 ? fileNameOf(inputs[0]?.name ?? '') : `${inputs.length} files`;
}

/** The import under way, until it has put the screen back. */
let running: Promise<unknown> = Promise.resolve();

/** Shows the first conversation as it arrives. It is saved only once it is whole. */
export function readAndOpen(inputs: Promise<readonly Input[]>): Promise<boolean> {
  useImport.getState().reading?.cancel();
  const reading = running.then(() => run(inputs));
  running = reading.catch(() => undefined);
  return reading;
}

export async function readAndOpenText(text: string): Promise<void> {
  if (isApiError(text)) {
    useImport.setState({ text: '', failure: undefined });
    return explainError(text);
  }
  const opened = await readAndOpen(Promise.resolve([{ name: PASTED, blob: new Blob([text]) }]));
  if (opened) useImport.setState({ text: '' });
}

async function run(pending: Promise<readonly Input[]>): Promise<boolean> {
  const controller = new AbortController();
  const report = (label: string, progress: number): void =>
    useImport.setState({
      reading: { label, progress, cancel: () => controller.abort() },
      failure: undefined,
    });
  const conversations = new Map<string, Conversation>();
  const files = new Map<string, string>();
  let preview: Preview | undefined;
  let inputs: readonly Input[] = [];
  report(labelOf(inputs), 0);
  try {
    inputs = await pending;
    controller.signal.throwIfAborted();
    const label = labelOf(inputs);
    const byName = new Map<string | undefined, Input>(inputs.map((input) => [input.name, input]));
    for await (const { updates, progress, whole } of importInWorker(inputs, controller.signal)) {
      for (const update of updates) {
        const { id } = update.header;
        conversations.set(id, applyUpdate(conversations.get(id), update));
        const source = inputs.length === 1 ? inputs[0] : byName.get(update.file);
        if (source && source.name !== PASTED) sourceFiles.set(id, source);
        if (update.file) files.set(id, fileNameOf(update.file));
      }
      report(label, progress);
      const [first] = conversations.values();
      if (!first || !whole || (first.tree.nodes.length === 0 && progress < 1)) continue;
      // Pasted tools are for the open conversation. A file of them opens by itself, and changes nothing.
      if (isToolList(first) && inputs[0]?.name === PASTED) {
        await addAsTools(await inputs[0].blob.text());
        return true;
      }
      if (preview) preview.grow(first);
      else preview = await startPreview(first);
    }
    await finish({ label, conversations: [...conversations.values()], files }, preview);
    return true;
  } catch (error) {
    await preview?.cancel();
    if (!controller.signal.aborted) await explainFailure(error, inputs);
    return false;
  } finally {
    useImport.setState({ reading: undefined });
  }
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
  return new Preview(start, startOf(start));
}

async function finish(found: NonNullable<ImportState['found']>, preview: Preview | undefined): Promise<void> {
  const { conversations, label } = found;
  const [first] = conversations;
  if (!first) return;
  if (preview) preview.finish(first);
  else void library.save(first);
  if (preview?.isOpen) await goToFirstError(first);
  const hasSeveral = conversations.length > 1;
  useImport.setState({ found: hasSeveral ? found : undefined });
  if (hasSeveral || !preview) {
    await offerPage(`Finished reading ${label}.`, () =>
      hasSeveral ? openDialog('found') : openFound(first),
    );
  }
}

/** A long history is checked a slice at a time. To ask for its errors sooner would check it all in one task. */
function checked(): Promise<void> {
  watchFindings();
  return new Promise((resolve) => {
    const settle = (): void => {
      if (!useFindings.getState().report) return;
      stop();
      resolve();
    };
    const stop = useFindings.subscribe(settle);
    settle();
  });
}

/** After the open branch come those that end in a failed request, as the likeliest to hold an error. */
async function goToFirstError(conversation: Conversation): Promise<void> {
  await checked();
  const { selection } = useWorkbench.getState();
  const hasMovedOn = selection?.block !== undefined || Boolean(selection?.message);
  if (hasMovedOn || isEngaged() || currentConversation().id !== conversation.id) return;
  const { tree, branches, current } = conversation;
  const failed = new Set(tree.exchanges.filter(({ failure }) => failure).map(({ parent }) => parent));
  const endsInFailure = (id: BranchId): number => Number(failed.has(rowAt(branches, id).head));
  const others = isTrace(conversation)
    ? [...branches.keys()].sort((a, b) => endsInFailure(b) - endsInFailure(a))
    : [];
  showFirstError([current, ...others.slice(0, BRANCHES_SEARCHED)]);
}

/** One that was opened before may have been changed since. */
export async function openFound(conversation: Conversation): Promise<void> {
  const selection = startOf(conversation);
  if (!(await openSaved(conversation.id, selection))) openConversation(conversation, { selection });
  closeDialog();
  await goToFirstError(conversation);
}
