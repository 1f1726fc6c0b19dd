import type { Input } from '@/lib/formats/stream';
import { fileNameOf } from '@/lib/util/file-name';
import { groupBy, type Group } from '@/lib/util/group';
import { inLanes } from '@/lib/util/lanes';

/** As much of a file as tells which trace it belongs to. */
export interface NamedFile {
  readonly name: string;
  /** The text of about its first `bytes`. */
  start(bytes: number): Promise<string>;
}

/** A file in a dropped folder or on the local server. It takes no memory until it is opened. */
export interface TraceFile extends NamedFile {
  /** Whether the local server has it, under this name. */
  readonly isServed?: boolean;
  open(): Promise<Blob>;
}

/** Files that make one trace. The first names it. */
export type FileGroup = Group<TraceFile>;

export const namesOf = (files: Group<NamedFile>): Group<string> =>
  files.map(({ name }) => name) as Group<string>;

export const asTraceFile = ({ name, blob }: Input): TraceFile => ({
  name,
  start: (bytes) => blob.slice(0, bytes).text(),
  open: () => Promise.resolve(blob),
});

export async function inputsOf(files: readonly TraceFile[]): Promise<Input[]> {
  const inputs: Input[] = [];
  await inLanes(
    files,
    FILES_AT_ONCE,
    (file) => file.open(),
    (blob, { name }) => inputs.push({ name, blob }),
  );
  return inputs;
}

const IN_SUB_AGENTS = /^(.+)[\\/]subagents[\\/]/;
const SESSION_FILE = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\.jsonl$/;
const SESSION_ID = /"sessionId"\s*:\s*"([\w-]+)"/;
const RECORD_ID = /"uuid"\s*:\s*"([\w-]+)"/;
const RESPONSE_ID = /"id"\s*:\s*"(msg_\w+)"/;
const FOLLOWS_ON = /"(?:parentUuid|logicalParentUuid)"\s*:\s*"|"isCompactSummary"\s*:\s*true/;
const REQUEST_WORD = /request|(?<![a-z])req(?![a-z])/i;
const RESPONSE_WORD = /response|(?<![a-z])resp?(?![a-z])/i;
const BYTES_SEARCHED = 1 << 15;
/** For a session whose first response comes after a pasted image, say. */
const MOST_BYTES_SEARCHED = 1 << 23;
const FILES_AT_ONCE = 8;
/** What is read together is in memory together. */
const EXCHANGES_PER_LOG = 500;

type Tie = readonly [name: string, owner: string | undefined];

const folderOf = (name: string): string => name.slice(0, name.length - fileNameOf(name).length);

/**
 * Each file is a trace of its own, except that a request has its response's file, and a Claude Code session has
 * those of its sub-agents and of the sessions that resumed it, which repeat its records.
 */
export async function groupFiles<File extends NamedFile>(files: readonly File[]): Promise<Group<File>[]> {
  const names = new Set(files.map(({ name }) => name));
  const requests = new Map(files.map(({ name }) => [pairNameOf(name, REQUEST_WORD), name]));
  requests.delete(undefined);
  const pairs = files.map(({ name }): Tie => [name, requests.get(pairNameOf(name, RESPONSE_WORD))]);
  const owners = new Map<string, string>();
  const topOf = (name: string): string => (owners.has(name) ? topOf(owners.get(name) ?? '') : name);
  for (const [name, owner] of files.length > 1 ? [...pairs, ...(await sessionTies(files))] : []) {
    if (owner && names.has(owner) && !owners.has(name) && topOf(owner) !== name) owners.set(name, owner);
  }
  const isOwned = ({ name }: File): number => Number(owners.has(name));
  const ownersFirst = files.toSorted((a, b) => isOwned(a) - isOwned(b));
  return [...groupBy(ownersFirst, ({ name }) => topOf(name)).values()];
}

/** As `groupFiles`, but a folder's numbered requests, a file to each, are one log. Each repeats the history before it. */
export async function groupRuns<File extends NamedFile>(files: readonly File[]): Promise<Group<File>[]> {
  const counts = new Map<string, number>();
  const logOf = (group: Group<File>): string | Group<File> => {
    const [{ name }] = group;
    const isNumbered = /\d/.test(fileNameOf(name)) && !/\.jsonl|\.har/.test(fileNameOf(name));
    if (!isNumbered || !pairNameOf(name, REQUEST_WORD)) return group;
    const count = counts.get(folderOf(name)) ?? 0;
    counts.set(folderOf(name), count + 1);
    return `${Math.floor(count / EXCHANGES_PER_LOG)} ${folderOf(name)}`;
  };
  return Array.from(
    groupBy(await groupFiles(files), logOf).values(),
    (groups) => groups.flat() as Group<File>,
  );
}

/** What `01-request.json` and `01-response.sse` have in common, if the name has this side's word. */
function pairNameOf(name: string, word: RegExp): string | undefined {
  const stem = fileNameOf(name).replace(/(?<=.)\.[^.]*$/, '');
  return word.test(stem) ? folderOf(name) + stem.replace(word, '*') : undefined;
}

/** What a Claude Code file says of itself at its start. */
interface Opening {
  readonly name: string;
  readonly isAgent: boolean;
  /** With the folder, since only neighbours belong together. */
  readonly session?: string;
  readonly firstRecords?: string;
  /** The id of its first record, if that follows on from one that it does not have. */
  readonly resumesAt?: string;
}

async function openingOf(file: NamedFile): Promise<Opening> {
  const { name } = file;
  const isSession = isSessionFile(name);
  let start = await startOf(file, BYTES_SEARCHED);
  if (isSession && !RESPONSE_ID.test(start)) start = await startOf(file, MOST_BYTES_SEARCHED);
  // A match that is not copied keeps the whole text in memory.
  const [id, record, response] = structuredClone(
    [SESSION_ID, RECORD_ID, RESPONSE_ID].map((mark) => mark.exec(start)?.[1]),
  );
  const firstRecord = start.slice(0, Math.max(start.indexOf('\n', start.search(RECORD_ID)), 0));
  return {
    name,
    isAgent: isAgentFile(name),
    session: id && `${folderOf(name)}${id}.jsonl`,
    firstRecords: isSession && record && response ? `${folderOf(name)} ${record} ${response}` : undefined,
    resumesAt: isSession && FOLLOWS_ON.test(firstRecord) ? record : undefined,
  };
}

const startOf = (file: NamedFile, bytes: number): Promise<string> => file.start(bytes).catch(() => '');
const isSessionFile = (name: string): boolean => SESSION_FILE.test(fileNameOf(name));
const isAgentFile = (name: string): boolean => fileNameOf(name).startsWith('agent-');

/**
 * Pairs of a file and one that it may belong to, the likelier first. Newer versions keep sub-agents in a folder
 * that is named after the session, and older ones beside it, where the session's file may have been renamed.
 */
async function sessionTies(files: readonly NamedFile[]): Promise<Tie[]> {
  const nested = files.map(({ name }): Tie => [name, IN_SUB_AGENTS.exec(name)?.[1]?.concat('.jsonl')]);
  const loose = files.filter(({ name }) => name.endsWith('.jsonl') && !IN_SUB_AGENTS.test(name));
  const withAgents = new Set(loose.filter(({ name }) => isAgentFile(name)).map(({ name }) => folderOf(name)));
  const openings: Opening[] = [];
  await inLanes(
    loose.filter(({ name }) => withAgents.has(folderOf(name)) || isSessionFile(name)),
    FILES_AT_ONCE,
    openingOf,
    (opening) => openings.push(opening),
  );
  const bySession = groupBy(openings, ({ isAgent, session }) => (isAgent ? undefined : session));
  const byStart = groupBy(openings, ({ firstRecords }) => firstRecords);
  const ties = openings.flatMap(({ name, isAgent, session = '', firstRecords = '' }): Tie[] => [
    [name, session],
    [name, (isAgent ? bySession.get(session) : byStart.get(firstRecords))?.[0].name],
  ]);
  return [...nested, ...ties, ...(await midwayTies(loose, openings))];
}

/** A session that was resumed after a compaction is repeated only from there, so its whole file must be searched. */
async function midwayTies(files: readonly NamedFile[], openings: readonly Opening[]): Promise<Tie[]> {
  const resumed = groupBy(openings, ({ name, resumesAt }) => resumesAt && folderOf(name));
  const ties: Tie[] = [];
  for (const file of files) {
    const others = resumed.get(folderOf(file.name))?.filter(({ name }) => name !== file.name) ?? [];
    if (others.length === 0 || !isSessionFile(file.name)) continue;
    const text = await startOf(file, Number.MAX_SAFE_INTEGER);
    const held = new Set(Array.from(text.matchAll(new RegExp(RECORD_ID, 'g')), ([, id]) => id));
    for (const { name, resumesAt } of others) if (held.has(resumesAt)) ties.push([name, file.name]);
  }
  return ties;
}
