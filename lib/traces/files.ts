import { fileNameOf } from '@/lib/util/file-name';
import { groupBy, type Group } from '@/lib/util/group';

/** A file on disk, in a dropped folder or on the local server. It takes no memory until it is opened. */
export interface TraceFile {
  readonly name: string;
  /** Its first `bytes`, or all of it. */
  open(bytes?: number): Promise<Blob>;
}

/** Files that make one trace. The first names it. */
export type FileGroup = Group<TraceFile>;

export const namesOf = (files: FileGroup): Group<string> => files.map(({ name }) => name) as Group<string>;

const IN_SUB_AGENTS = /^(.+)[\\/]subagents[\\/]/;
const SESSION_FILE = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\.jsonl$/;
const SESSION_ID = /"sessionId"\s*:\s*"([\w-]+)"/;
const RECORD_ID = /"uuid"\s*:\s*"([\w-]+)"/;
const RESPONSE_ID = /"id"\s*:\s*"(msg_\w+)"/;
const REQUEST_WORD = /request|(?<![a-z])req(?![a-z])/i;
const RESPONSE_WORD = /response|(?<![a-z])resp?(?![a-z])/i;
const BYTES_SEARCHED = 1 << 16;
/** What is read together is in memory together. */
const EXCHANGES_PER_LOG = 500;

const folderOf = (name: string): string => name.slice(0, name.length - fileNameOf(name).length);

/**
 * Each file is a trace of its own, except that a request has its response's file, and a Claude Code session has
 * those of its sub-agents and of the sessions that resumed it, which repeat its records.
 */
export async function groupFiles(files: readonly TraceFile[]): Promise<FileGroup[]> {
  const names = new Set(files.map(({ name }) => name));
  const requests = new Map(files.map(({ name }) => [pairNameOf(name, REQUEST_WORD), name]));
  const openings = new Map<string, string>();
  const owners = new Map<string, string>();
  const topOf = (name: string): string => (owners.has(name) ? topOf(owners.get(name) ?? '') : name);
  for (const file of files.length > 1 ? files : []) {
    const pair = pairNameOf(file.name, RESPONSE_WORD);
    const candidates =
      pair && requests.has(pair) ? [requests.get(pair)] : await sessionFilesOf(file, openings);
    const owner = candidates.find((name) => name && names.has(name) && topOf(name) !== file.name);
    if (owner) owners.set(file.name, owner);
  }
  const isOwned = ({ name }: TraceFile): number => Number(owners.has(name));
  const ownersFirst = files.toSorted((a, b) => isOwned(a) - isOwned(b));
  return [...groupBy(ownersFirst, ({ name }) => topOf(name)).values()];
}

/** As `groupFiles`, but a folder's requests, a file to each, are one log. Each repeats the history before it. */
export async function groupRuns(files: readonly TraceFile[]): Promise<FileGroup[]> {
  const counts = new Map<string, number>();
  const logOf = (group: FileGroup): string | FileGroup => {
    const [{ name }] = group;
    if (!pairNameOf(name, REQUEST_WORD)) return group;
    const count = counts.get(folderOf(name)) ?? 0;
    counts.set(folderOf(name), count + 1);
    return `${Math.floor(count / EXCHANGES_PER_LOG)} ${folderOf(name)}`;
  };
  return Array.from(groupBy(await groupFiles(files), logOf).values(), (groups) => groups.flat() as FileGroup);
}

/** What `01-request.json` and `01-response.sse` have in common, if the name has this side's word. */
function pairNameOf(name: string, word: RegExp): string | undefined {
  const stem = fileNameOf(name).replace(/(?<=.)\.[^.]*$/, '');
  return word.test(stem) ? folderOf(name) + stem.replace(word, '*') : undefined;
}

/**
 * The files that this one may belong to. Newer versions keep sub-agents in a folder that is named after the
 * session, and older ones beside it. `openings` has the first session that was seen to begin in each way.
 */
async function sessionFilesOf(
  file: TraceFile,
  openings: Map<string, string>,
): Promise<(string | undefined)[]> {
  const { name } = file;
  const session = IN_SUB_AGENTS.exec(name)?.[1];
  if (session) return [`${session}.jsonl`];
  const isSession = SESSION_FILE.test(fileNameOf(name));
  if (!isSession && !fileNameOf(name).startsWith('agent-')) return [];
  const start = await file
    .open(BYTES_SEARCHED)
    .then((blob) => blob.text())
    .catch(() => '');
  const [id, record, response] = [SESSION_ID, RECORD_ID, RESPONSE_ID].map((mark) => mark.exec(start)?.[1]);
  const opening = `${folderOf(name)} ${record} ${response}`;
  if (isSession && record && response && !openings.has(opening)) openings.set(opening, name);
  return [id && `${folderOf(name)}${id}.jsonl`, openings.get(opening)];
}
