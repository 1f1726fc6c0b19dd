import type { Conversation } from '@/lib/conversation/conversation';
import { newId } from '@/lib/conversation/id';
import type { Setup } from '@/lib/conversation/setup';
import { blankMcpTokens } from '@/lib/protocol/credentials';
import { asNumber, isObject, type JsonObject } from '@/lib/protocol/json';
import { requestWithoutSecrets, withoutSecrets } from '../credentials';
import type { Found, InputFile, Reader } from '../importer';
import { Unreadable } from '../limits';
import { FILE_VERSION, gatherRows, LIBRARY_FORMAT, LIBRARY_LOSS, LIBRARY_VERSION } from '../loopstep';
import { savedConversation, type SavedConversation } from './loopstep-schema';

const damaged = (what: string): Unreadable => new Unreadable(`This Loopstep file is damaged: ${what}.`);

/** The first reference that leads nowhere, or could lead round in a circle. Nodes and exchanges may only look back. */
function brokenReference({ tree, branches, current, notes = {} }: SavedConversation): string | undefined {
  const { messages, setups, nodes, exchanges } = tree;
  const below = (id: number | null | undefined, limit: number): boolean => id == null || id < limit;
  const node = nodes.findIndex(
    (row, id) =>
      !(
        below(row.parent, id) &&
        below(row.twinOf, id) &&
        below(row.message, messages.length) &&
        below(row.exchange, exchanges.length)
      ),
  );
  if (node >= 0) return `tree.nodes.${node}`;
  const exchange = exchanges.findIndex(
    (row, id) =>
      !(below(row.parent, nodes.length) && below(row.previous, id) && below(row.setup, setups.length)) ||
      (row.reply !== undefined && !isObject(messages[nodes[row.reply]?.message ?? -1])),
  );
  if (exchange >= 0) return `tree.exchanges.${exchange}`;
  const branch = branches.findIndex(
    (row) => !(below(row.head, nodes.length) && below(row.parent, branches.length)),
  );
  if (branch >= 0) return `branches.${branch}`;
  const note = Object.entries(notes).find(([, { pins }]) =>
    pins.some((pin) => ('node' in pin ? pin.node >= nodes.length : pin.exchange >= exchanges.length)),
  );
  if (note) return `notes.${note[0]}`;
  return below(current, branches.length) ? undefined : 'current';
}

function checkVersion({ value: { version }, line }: Found, known: number): void {
  if (typeof version === 'number' && version > known) {
    const newer = `This file has format version ${version}, and this Loopstep reads up to ${known}. Update Loopstep to open it.`;
    throw new Unreadable(newer, line);
  }
  if (!Number.isInteger(version) || asNumber(version) < 1) throw damaged('it has no known `version`');
}

function read(found: Found): void {
  checkVersion(found, FILE_VERSION);
  const { value, file } = found;
  const issue = savedConversation.safeParse(value.conversation).error?.issues[0];
  if (issue)
    throw damaged(`\`${['conversation', ...issue.path].join('.')}\` is missing or of the wrong type`);
  const { inFlight, ...saved } = value.conversation as unknown as Conversation;
  const broken = brokenReference(saved);
  if (broken) throw damaged(`\`conversation.${broken}\` refers to a row that is missing or comes after it`);

  const withoutTokens = ({ params, tools, draft, ...setup }: Setup): Setup => ({
    ...setup,
    params: requestWithoutSecrets(params, file),
    tools: tools.map((tool) =>
      isObject(tool.mcpServer) ? { ...tool, mcpServer: withoutSecrets(tool.mcpServer, file) } : tool,
    ),
    ...(draft !== undefined && { draft: blankMcpTokens(draft) }),
  });
  const tree = { ...saved.tree, setups: saved.tree.setups.map(withoutTokens) };
  const branches = saved.branches.map((branch) => ({ ...branch, setup: withoutTokens(branch.setup) }));
  file.add({ ...saved, id: newId(), tree, branches });
}

/** A large file, while its rows arrive. */
interface Gathering {
  readonly opening: Found;
  readonly lines: JsonObject[];
  missing: number;
}

export default (): Reader => {
  let large: Gathering | undefined;
  /** By file, how many conversations a library has promised and not given. One that is damaged fails alone. */
  const owed = new Map<InputFile, number>();
  const take = (found: Found): void => {
    const count = owed.get(found.file);
    try {
      read(found);
      if (count !== undefined) owed.set(found.file, count - 1);
    } catch (error) {
      if (count === undefined || !(error instanceof Unreadable)) throw error;
      found.file.note(`${LIBRARY_LOSS} ${error.message}`);
    }
  };
  const endLarge = (): void => {
    if (large && !owed.has(large.opening.file)) throw damaged(`${large.missing} of its lines are missing`);
    large = undefined;
  };
  return {
    read(found) {
      const { format, conversations, rows, table, suite } = found.value;
      if (large && typeof table === 'string') {
        large.lines.push(found.value);
        if (--large.missing > 0) return;
        const { opening, lines } = large;
        large = undefined;
        return take({
          ...opening,
          value: { ...opening.value, conversation: gatherRows(opening.value, lines) },
        });
      }
      endLarge();
      // Only Import all takes a library's suites.
      if (suite !== undefined && owed.has(found.file)) return;
      if (format === LIBRARY_FORMAT) {
        checkVersion(found, LIBRARY_VERSION);
        owed.set(found.file, asNumber(conversations));
      } else if (typeof rows === 'number') large = { opening: found, lines: [], missing: rows };
      else take(found);
    },
    end() {
      endLarge();
      for (const [file, count] of owed)
        if (count > 0) file.note(`${LIBRARY_LOSS} It lacks ${count} of its conversations.`);
    },
  };
};
