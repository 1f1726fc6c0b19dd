// The suites that the command line named: following their files, and writing them back on Save.
import { SUITES_PATH, type SuiteOnDisk } from '@/lib/local-api/suites';
import { sameJson } from '@/lib/protocol/json';
import { fileNameOf } from '@/lib/util/file-name';
import { queue } from '@/lib/util/queue';
import { sleep } from '@/lib/util/sleep';
import { askLocal } from '../ask-local';
import { notify } from '../notices';
import { showView } from '../ui';
import { namedSuites } from './named';
import {
  createSuite,
  define,
  linkOf,
  openSuite,
  sheetOf,
  textOf,
  updateSheet,
  useSuites,
  type Sheet,
} from './sheets';

const LOOK_EVERY_MS = 1000;

const idOf = (path: string): string => `file:${path}`;

let named: readonly string[] = [];

function routeOf(path: string): string {
  const index = named.indexOf(path);
  if (index < 0)
    throw new Error(`Only \`loopstep ${path}\` can write that file. Download the suite instead.`);
  return `${SUITES_PATH}/${index}`;
}

export const hasUnwrittenChanges = (sheet: Sheet): boolean =>
  (linkOf(sheet)?.text ?? textOf(sheet)) !== textOf(sheet);

const stamps = new Map<string, string>();

/** A look that overtook a write would take the page's own text for a change made on disk. */
const inTurn = queue();

async function look(path: string): Promise<void> {
  const id = idOf(path);
  const since = sheetOf(id) ? (stamps.get(path) ?? '') : '';
  const onDisk = await askLocal<SuiteOnDisk | null>('GET', `${routeOf(path)}?since=${since}`);
  if (!onDisk) return;
  const { text, tools, stamp } = onDisk;
  stamps.set(path, stamp);
  const fresh = { kind: 'text', text, name: fileNameOf(path), link: { path, text, tools } } as const;
  const sheet = sheetOf(id);
  const link = sheet && linkOf(sheet);
  if (!link) return createSuite(fresh, id).then(() => undefined);
  const keepsOwn = hasUnwrittenChanges(sheet) && textOf(sheet) !== text;
  updateSheet(id, () => ({ conflict: keepsOwn && text !== link.text ? text : undefined }));
  const next = keepsOwn ? { ...fresh, text: textOf(sheet), link: { ...link, tools } } : fresh;
  // The first look also binds the tools of `--mcp`, which may differ from the last visit's.
  if (!since || !sameJson(next, sheet.definition)) await define(id, next);
}

/** Opens each, with the first in front. */
export async function openNamedSuites(paths: readonly string[]): Promise<void> {
  named = paths;
  for (const path of paths.toReversed()) {
    // Changes that an earlier visit made and never wrote are still there.
    await openSuite(idOf(path)).catch(() => undefined);
    await inTurn(() => look(path));
  }
  showView('suite');
}

/** Keeps the open suite up with its file until the signal ends that. */
export async function followFiles(signal: AbortSignal): Promise<void> {
  named = await namedSuites();
  while (named.length > 0 && !signal.aborted) {
    const path = named.find((each) => idOf(each) === useSuites.getState().current);
    // A file that is being replaced, or a server that has stopped, is reported by the next Save.
    if (path && !document.hidden) await inTurn(() => look(path)).catch(() => undefined);
    await sleep(LOOK_EVERY_MS);
  }
}

export function writeToFile(id: string): Promise<void> {
  return inTurn(async () => {
    const sheet = sheetOf(id);
    const link = sheet && linkOf(sheet);
    if (!link || !hasUnwrittenChanges(sheet)) return;
    try {
      await askLocal('PUT', routeOf(link.path), { text: textOf(sheet), replaces: link.text });
      await settle(id, textOf(sheet));
      notify(`Saved ${fileNameOf(link.path)}.`, { topic: 'suite' });
    } finally {
      await look(link.path).catch(() => undefined);
    }
  });
}

/** Takes `onDisk` as what the file holds, and with `takesText` as the page's text too. */
export async function settle(id: string, onDisk: string, takesText = false): Promise<void> {
  const { definition } = sheetOf(id) ?? {};
  if (definition?.kind !== 'text' || !definition.link) return;
  updateSheet(id, () => ({ conflict: undefined }));
  const text = takesText ? onDisk : definition.text;
  await define(id, { ...definition, text, link: { ...definition.link, text: onDisk } });
}
