// The ways to make and change a suite without writing its text.
import type { Input } from '@/lib/formats/stream';
import { DEFAULT_REQUEST_LIMIT } from '@/lib/loop/host';
import { hashOf } from '@/lib/simulator/hash';
import { loadSuite } from '@/lib/suites/saved';
import type { Case, SuiteFile } from '@/lib/suites/file';
import { expectationsFrom, writtenSetupOf } from '@/lib/suites/propose';
import type { RepeatPlan } from '@/lib/suites/repeat';
import type { RunRecord } from '@/lib/suites/table';
import { fileNameOf } from '@/lib/util/file-name';
import { notify, notifyError } from '../notices';
import { showView } from '../ui';
import { currentConversation } from '../workbench';
import { conversationOfRun } from './runs';
import {
  createSuite,
  define,
  readText,
  selectCell,
  settledSheet,
  sheetOf,
  textOf,
  type Sheet,
} from './sheets';

const NEW_SUITE_RUNS = 3;

/** Without `id`, changes a new suite that has the open conversation's set-up. Throws if the result is no sound suite. */
export async function editSuite(
  id: string | undefined,
  news: string,
  change: (file: SuiteFile) => SuiteFile,
): Promise<void> {
  if (id === undefined) {
    const conversation = currentConversation();
    const file = {
      name: conversation.title,
      ...writtenSetupOf(conversation),
      runs: NEW_SUITE_RUNS,
      cases: [],
    };
    const { text, reading } = await readText({ text: '' }, change(file));
    await createSuite({ kind: 'text', text }, undefined, reading);
    return;
  }
  const {
    definition: before,
    reading: { opened },
  } = await settledSheet(id);
  if (before.kind !== 'text' || !opened) throw new Error('A repeat has no text to change.');
  const { text, reading } = await readText(before, change(opened.file));
  if (sheetOf(id)?.definition !== before)
    throw new Error('The suite changed meanwhile, so that change was not made.');
  await define(id, { ...before, text }, reading);
  const undo = async (): Promise<void> => {
    const { definition } = sheetOf(id) ?? {};
    if (definition?.kind !== 'text' || definition.text !== text)
      throw new Error('The suite has changed since, so that was not undone.');
    await define(id, { ...definition, text: before.text });
  };
  if (news)
    notify(news, { topic: 'suite', action: { label: 'Undo', run: () => void undo().catch(notifyError) } });
}

export async function addCases(id: string | undefined, news: string, cases: readonly Case[]): Promise<void> {
  await editSuite(id, news, (file) => ({ ...file, cases: [...file.cases, ...cases] }));
  showView('suite');
}

export function changeCase(
  id: string,
  index: number,
  news: string,
  change: (old: Case) => Case,
): Promise<void> {
  return editSuite(id, news, (file) => ({
    ...file,
    cases: file.cases.with(index, change(file.cases[index] ?? {})),
  }));
}

/** Sets how often each case runs, and how many requests a run may send. */
export async function resize(id: string, size: Pick<RepeatPlan, 'runs' | 'maxRequests'>): Promise<void> {
  const { definition, reading } = await settledSheet(id);
  if (definition.kind === 'repeat')
    return define(id, { ...definition, plan: { ...definition.plan, ...size } });
  const { runs = 1, max_requests = DEFAULT_REQUEST_LIMIT } = reading.opened?.file ?? {};
  const changes = {
    ...(size.runs !== runs && { runs: size.runs }),
    ...(size.maxRequests !== max_requests && { max_requests: size.maxRequests }),
  };
  if (Object.keys(changes).length > 0) await editSuite(id, '', (file) => ({ ...file, ...changes }));
}

export async function removeCase(id: string, index: number): Promise<void> {
  await editSuite(id, 'Removed the case.', (file) => ({ ...file, cases: file.cases.toSpliced(index, 1) }));
  selectCell(undefined);
}

export async function removeVariant(id: string, name: string): Promise<void> {
  await editSuite(
    id,
    'Removed the variant.',
    ({ variants: { [name]: _removed, ...variants } = {}, ...file }) => ({
      ...file,
      variants,
    }),
  );
  selectCell(undefined);
}

/** Replaces what the case expects of calls. What it says of the answer and of limits stays. */
export async function expectWhatItDid(sheet: Sheet, index: number, run: RunRecord): Promise<void> {
  const proposed = expectationsFrom(await conversationOfRun(sheet, run), run.from);
  const { calls = [] } = proposed;
  const called = run.calls.map(({ tool }) => tool);
  await changeCase(sheet.id, index, 'The case now expects these calls.', (old) => {
    const never = old.expect?.never?.filter((tool) => !called.includes(tool));
    const first = old.expect?.first && called[0];
    const only = proposed.only ?? (calls.length === called.length ? old.expect?.only : undefined);
    return {
      ...old,
      expect: { ...old.expect, calls, only, first, never: never?.length ? never : undefined },
    };
  });
}

/** A suite that is saved with this very text is opened, with its results, and not saved twice. */
export async function openSuiteFile({ name, blob }: Input): Promise<void> {
  const text = await blob.text();
  const id = `opened:${hashOf(text)}`;
  const saved = await loadSuite(id).catch(() => undefined);
  const isEdited = saved?.definition.kind === 'text' && saved.definition.text !== text;
  await createSuite({ kind: 'text', text, name: fileNameOf(name) }, isEdited ? undefined : id);
  showView('suite');
}

export async function openExampleSuite(): Promise<void> {
  const response = await fetch(new URL('../../../examples/refunds.suite.yaml', import.meta.url));
  if (!response.ok) throw new Error('The example could not be fetched.');
  await openSuiteFile({ name: 'refunds.suite.yaml', blob: await response.blob() });
}

export function fileOf(sheet: Sheet): File {
  const text = textOf(sheet);
  const stem = sheet.title.replace(/(\.suite)?\.(ya?ml|json)$/i, '').replace(/[^\p{L}\p{N}_-]+/gu, '-');
  return new File([text], `${stem}.suite.${text.trimStart().startsWith('{') ? 'json' : 'yaml'}`);
}
