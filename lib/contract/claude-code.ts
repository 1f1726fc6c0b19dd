import type { Conversation } from '@/lib/conversation/conversation';
import { exchangeAt, pathTo, rowAt, type NodeId, type Tree } from '@/lib/conversation/tree';
import { blocksOf, isBlock, isThinking } from '@/lib/protocol/blocks';
import { asObject, asString, type Json } from '@/lib/protocol/json';
import type { Finding } from './rule';

// What Claude Code does to a faulty transcript when it resumes. `npm run test:claude-code` tries it on the real program.

export const CLAUDE_CODE_TRANSCRIPT = 'Claude Code transcript';
export const CLAUDE_CODE_STREAM = 'Claude Code stream-json';

/** The rules whose faults it always mends, drops or rewrites. */
const ALWAYS_TIDIED = new Set([
  'block-role',
  'call-before-server-result',
  'call-input',
  'call-name',
  'duplicate-call-id',
  'duplicate-result',
  'empty-text',
  'lone-surrogate',
  'misplaced-result',
  'missing-result',
  'mixed-result-content',
  'orphan-result',
  'prefill',
  'result-content',
  'tool-reference',
  'unfinished-server-call',
]);

const saysNothing = (block: Json): boolean =>
  isThinking(block) || (isBlock(block, 'text') && !/\S/.test(asString(block.text)));

/** `path` is that of the report's history. */
export function isTidiedByClaudeCode(
  { rule, path: [root, index, , , inner] }: Finding,
  tree: Tree,
  path: readonly NodeId[],
): boolean {
  const id = root === 'messages' ? path[Number(index)] : undefined;
  if (id === undefined || ALWAYS_TIDIED.has(rule)) return true;
  const node = rowAt(tree.nodes, id);
  const message = asObject(rowAt(tree.messages, node.message));
  const blocks = blocksOf(message);
  if (message.role === 'system' || (message.role === 'assistant' && blocks.every(saysNothing))) return true;
  if (rule === 'empty-content') return message.content !== '';
  // An error that holds an image is sent as a success. An empty one is sent as it is.
  if (rule === 'error-result') return inner !== undefined;
  // Results move to the front only as records are joined.
  if (rule === 'results-first')
    return node.stamps?.length !== 1 || !blocks.some((block) => isBlock(block, 'tool_result'));
  return false;
}

/** What becomes of each fault of a transcript. Undefined is for one on a line of history that was given up. */
export function fateInClaudeCode(
  { tree, branches }: Conversation,
  head: NodeId | null,
): (finding: Finding) => 'tidied' | 'accepted' | 'sent-next' | undefined {
  const path = pathTo(tree, head);
  // A rewind or a compaction starts a later branch, and a session resumes from the last.
  const own = branches.filter(
    ({ startedBy, head }) => !startedBy && head !== null && rowAt(tree.nodes, head).stamps,
  );
  const isResumed = own.at(-1)?.head === head;
  const lastAnswered = path.findLastIndex((id) => exchangeAt(tree, id) !== undefined);
  return (finding) => {
    const [root, index] = finding.path;
    if (root === 'messages' && isTidiedByClaudeCode(finding, tree, path)) return 'tidied';
    if (lastAnswered > (root === 'messages' ? Number(index) : -1)) return 'accepted';
    return isResumed ? 'sent-next' : undefined;
  };
}
