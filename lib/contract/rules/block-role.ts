import { partOf, isThinking, typeOf } from '@/lib/protocol/blocks';
import { insert, remove, type Fix } from '../edits';
import { assistant, call, QUESTION, result } from '../examples';
import { setField } from '../fixes';
import { blockPath, dotted, messagePath } from '../path';
import { dropBlocks } from '../results';
import { sitesOf, type Site } from '../rounds';
import type { Rule } from '../rule';
import type { PairedMessage } from '@/lib/protocol/pairing';

function homeOf({ block }: Site): string | undefined {
  const part = partOf(block);
  if (part === 'client-result') return 'user';
  return part === 'client-call' || part === 'server-call' || isThinking(block) ? 'assistant' : undefined;
}

const isAstray = (site: Site): boolean => (homeOf(site) ?? site.owner.role) !== site.owner.role;

export const blockRole: Rule = {
  id: 'block-role',
  severity: 'error',
  summary: 'Calls and thinking belong in assistant messages, and `tool_result` blocks in user messages.',
  cause: 'Results were appended to the response’s own content, or a message was stored under the wrong role.',
  wording: ['blocks can only be in', 'blocks may only be in'],
  example: { messages: [QUESTION, assistant(call(), result())] },

  message(entry, { turnBlocks, followUpBlocks }) {
    const { role } = entry;
    if (role !== 'user' && role !== 'assistant' && role !== 'system') return undefined;
    const turn = role === 'user' ? followUpBlocks : turnBlocks;
    const sites = turn[0]?.owner === entry && turn.at(-1)?.owner === entry ? turn : sitesOf(entry);
    const first = sites.find(isAstray);
    if (!first) return undefined;
    const home = homeOf(first) ?? role;
    const type = typeOf(first.block);
    return {
      path: blockPath(first),
      message: `A \`${type}\` block belongs in ${home === 'user' ? 'a' : 'an'} ${home} message, and this message’s role is \`${role}\`.`,
      apiError: `${dotted(blockPath(first))}: ${isThinking(first.block) ? 'thinking blocks may' : `\`${type}\` blocks can`} only be in \`${home}\` messages`,
      fix: () => rehouse(entry, sites, first, home),
    };
  },
};

function rehouse(entry: PairedMessage, sites: readonly Site[], first: Site, home: string): Fix {
  const astray = sites.filter((site) => homeOf(site) === home);
  if (entry.index === 0 && astray.every(({ block }) => isThinking(block)))
    return dropBlocks('Remove the thinking', astray);
  if (sites.every((site) => (homeOf(site) ?? home) === home))
    return setField([...messagePath(entry), 'role'], home);

  // From the first stray block on, each run of blocks becomes a message of its own role.
  const rest = sites.slice(first.index);
  const messages: { role: string; content: Site['block'][] }[] = [];
  for (const site of rest) {
    const role = homeOf(site) ?? entry.role;
    if (messages.at(-1)?.role !== role) messages.push({ role, content: [] });
    messages.at(-1)?.content.push(site.block);
  }
  return {
    title: 'Split the message by role',
    edits: [...rest.map((site) => remove(blockPath(site))), insert(['messages', entry.index + 1], messages)],
  };
}
