import { CLAUDE_CODE_STREAM, CLAUDE_CODE_TRANSCRIPT } from '@/lib/contract/claude-code';
import { typeOf } from '@/lib/protocol/blocks';
import { asObject, asString, isObject, type JsonObject } from '@/lib/protocol/json';
import { fileNameOf } from '@/lib/util/file-name';
import { withoutSecrets } from '../credentials';
import type { Found, Importer, Reader, InputFile } from '../importer';
import { timeOf } from '../time';
import { RequestRecords } from './claude-code-requests';
import type { Place } from './claude-code-thread';
import { Transcript } from './claude-code-transcript';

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
  readonly #requests = new RequestRecords();
  /** By lane, what `progress` records hold of a sub-agent. It is read only if the agent has no file. */
  readonly #reported = new Map<string, Found[]>();
  readonly #titles = new Map<InputFile, string>();
  readonly #leftOut = new Map<InputFile, Set<string>>();

  read(found: Found): void {
    const { value: record, file, line } = found;
    if (this.#requests.take(record)) return;
    const uuid = asString(record.uuid);
    if (this.#places.has(uuid)) return;
    const title = asString(record.customTitle ?? record.aiTitle);
    if (title) return void this.#titles.set(file, title);
    const isMessage = holdsMessage(record);
    const isReport = record.type === 'progress' && this.#keepReport(found);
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

    if (isMessage) {
      const at = timeOf(record.timestamp);
      const stamp = file === session.file ? { line, at } : { line, at, file: fileNameOf(file.name) };
      place = place.thread.addMessage({ record, stamp, request: this.#requests.requestOf(record) }, place);
    } else if (BOOKKEEPING.has(typeOf(record))) {
      if (!isReport) this.#leaveOut(record, file);
    }
    // A notice of an API error holds its headers, and the first of a stream its MCP servers.
    else place.thread.addAside(record.type === 'system' ? withoutSecrets(record, file) : record, line);
    session.noteAgent(record);
    if (uuid) this.#places.set(uuid, place);
    this.#lanes.set(lane, place);
  }

  end(): void {
    for (const [lane, reports] of this.#reported) {
      if (this.#lanes.has(lane)) continue;
      for (const report of reports) this.read(report);
      reports[0]?.file.note(
        'Sub-agents were read from `progress` records, which may leave out their text and thinking.',
      );
    }
    for (const session of this.#sessions.values()) session.end(this.#titles.get(session.file));
    for (const [file, types] of this.#leftOut) {
      file.note(`Left out the bookkeeping records: ${[...types].join(', ')}.`);
    }
  }

  #keepReport(found: Found): boolean {
    const { data, sessionId, parentToolUseID, timestamp } = found.value;
    const { message, prompt, agentId = parentToolUseID } = asObject(data);
    const inner = asObject(message);
    if (!holdsMessage(inner) || !asString(agentId)) return false;
    const lane = asString(sessionId) + asString(agentId);
    const reports = this.#reported.get(lane) ?? [];
    this.#reported.set(lane, reports);
    const marks = { sessionId, agentId, parent_tool_use_id: parentToolUseID, parentUuid: undefined };
    const add = (record: JsonObject): number =>
      reports.push({ ...found, value: { timestamp, ...record, ...marks } });
    if (reports.length === 0 && inner.type === 'assistant' && prompt)
      add({ type: 'user', message: { role: 'user', content: prompt } });
    add(inner);
    return true;
  }

  #sessionOf(id: string, record: JsonObject, file: InputFile): Transcript {
    const format = record.session_id === undefined ? CLAUDE_CODE_TRANSCRIPT : CLAUDE_CODE_STREAM;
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
  // Other agents have copied these records, and put another API's messages in them.
  if (isObject(record.message) && 'parts' in record.message) return false;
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
