import { typeOf } from '@/lib/protocol/blocks';
import { asString, isObject, type JsonObject } from '@/lib/protocol/json';
import { withoutSecrets } from '../credentials';
import type { Found, Importer, Reader, InputFile } from '../importer';
import { Transcript, type Place } from './claude-code-transcript';

/** Records that say nothing about the conversation, or repeat what others say. */
const BOOKKEEPING = new Set([
  'progress',
  'stream_event',
  'file-history-snapshot',
  'queue-operation',
  'last-prompt',
]);

const holdsMessage = ({ type, message }: JsonObject): boolean =>
  (type === 'user' || type === 'assistant') && isObject(message);

/**
 * Claude Code's session files and its `--output-format stream-json`. A file's records name their parents; a
 * stream's come in order, a lane for each agent.
 */
class ClaudeCodeReader implements Reader {
  readonly #sessions = new Map<string, Transcript>();
  /** By `uuid`. A resumed session repeats the records of the one before it. */
  readonly #places = new Map<string, Place>();
  /** By session and agent, the place of the last record. */
  readonly #lanes = new Map<string, Place>();
  readonly #titles = new Map<InputFile, string>();
  readonly #leftOut = new Map<InputFile, Set<string>>();

  read({ value: record, file, line }: Found): void {
    const uuid = asString(record.uuid);
    if (this.#places.has(uuid)) return;
    const title = asString(record.customTitle ?? record.aiTitle);
    if (title) return void this.#titles.set(file, title);
    const isMessage = holdsMessage(record);
    if (!isMessage && !uuid && record.session_id === undefined) return this.#leaveOut(record, file);

    const sessionId = asString(record.sessionId ?? record.session_id);
    const agent =
      asString(record.agentId ?? record.parent_tool_use_id) || (record.isSidechain ? 'inline' : '');
    const lane = sessionId + agent;
    const parent = this.#places.get(asString(record.parentUuid));
    const last = this.#lanes.get(lane);
    if (isMessage && record.parentUuid && !parent && last) {
      file.note(`The parent of the record at line ${line} is missing, so it follows the record before it.`);
    }
    const session = (parent ?? last)?.thread.transcript ?? this.#sessionOf(sessionId, record, file);
    const compacted = record.subtype === 'compact_boundary';
    // A sub-agent's first record may name the parent's call as its parent.
    const own = parent && parent.thread.isSubAgent === Boolean(agent) ? parent : undefined;
    let place = own ?? (record.parentUuid === null || parent ? undefined : last);
    if (compacted)
      place = session.start(record, this.#places.get(asString(record.logicalParentUuid)) ?? last);
    place ??= session.start(record);

    if (isMessage) place = place.thread.addMessage(record, place);
    else if (BOOKKEEPING.has(typeOf(record))) this.#leaveOut(record, file);
    // A notice of an API error holds its headers, and the first of a stream its MCP servers.
    else place.thread.addAside(record.type === 'system' ? withoutSecrets(record, file) : record);
    session.noteAgent(record);
    if (uuid) this.#places.set(uuid, place);
    this.#lanes.set(lane, place);
  }

  end(): void {
    for (const session of this.#sessions.values()) session.end(this.#titles.get(session.file));
    for (const [file, types] of this.#leftOut) {
      file.note(`Left out the bookkeeping records: ${[...types].join(', ')}.`);
    }
  }

  #sessionOf(id: string, record: JsonObject, file: InputFile): Transcript {
    const format = record.session_id === undefined ? 'Claude Code transcript' : 'Claude Code stream-json';
    const session = this.#sessions.get(id) ?? new Transcript(file.begin(format), file);
    this.#sessions.set(id, session);
    return session;
  }

  #leaveOut(record: JsonObject, file: InputFile): void {
    if (record.type === undefined) return;
    this.#leftOut.set(file, (this.#leftOut.get(file) ?? new Set<string>()).add(typeOf(record)));
  }
}

function recognises(record: JsonObject): boolean {
  // The `.meta.json` beside a sub-agent's file has no type.
  if (typeof record.type !== 'string') return typeof record.agentType === 'string';
  if (holdsMessage(record)) return true;
  const mark =
    record.sessionId ?? record.session_id ?? record.leafUuid ?? record.snapshot ?? record.parentUuid;
  const foreign = record.request ?? record.response ?? record.messages ?? record.body ?? record.input;
  return (
    mark !== undefined &&
    foreign === undefined &&
    (record.uuid !== undefined || !(record.data ?? record.payload))
  );
}

export const claudeCode: Importer = { recognises, reader: () => new ClaudeCodeReader() };
